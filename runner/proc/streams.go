package proc

import (
	"errors"
	"io"
	"os"
	"reflect"
	"sync"
	"syscall"
	"time"
)

// streams joins a command's standard files to its reader and writers. They are always pipes:
// a command that held the log file itself could rewrite it, and could not open /dev/stdout.
type streams struct {
	ends    []*os.File // the command's: input, output, errors
	input   *os.File
	outputs []*os.File
	copying sync.WaitGroup
	errs    [2]error
}

func openStreams(c Command) (*streams, error) {
	s := &streams{}
	far, near, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	s.ends, s.input = []*os.File{far}, near
	for i, w := range []io.Writer{c.Stdout, c.Stderr} {
		if i == 1 && sameWriter(c.Stdout, c.Stderr) { // one pipe keeps their order
			s.ends = append(s.ends, s.ends[1])
			break
		}
		near, far, err := os.Pipe()
		if err != nil {
			return nil, errors.Join(err, s.finish())
		}
		s.ends, s.outputs = append(s.ends, far), append(s.outputs, near)
		s.copying.Go(func() { s.errs[i] = copyOutput(w, near) })
	}
	go func() {
		if c.Stdin != nil {
			_, _ = io.Copy(s.input, c.Stdin) // a command need not read its input
		}
		_ = s.input.Close()
	}()
	return s, nil
}

func sameWriter(a, b io.Writer) bool {
	return (a == nil || reflect.ValueOf(a).Comparable()) && a == b
}

func (s *streams) far() []int {
	var files []int
	for _, end := range s.ends {
		files = append(files, int(end.Fd()))
	}
	return files
}

// finish passes on what the dead command left in its pipes.
func (s *streams) finish() error {
	for _, file := range append(s.ends, s.input) {
		_ = file.Close() // some are closed already
	}
	// Waiting for the end of a pipe would hang if a stray process held it open.
	for _, output := range s.outputs {
		_ = output.SetReadDeadline(time.Now())
	}
	s.copying.Wait()
	return errors.Join(s.errs[:]...)
}

// maxPipeSize bounds what can be left in a pipe.
const maxPipeSize = 1 << 20

func copyOutput(w io.Writer, pipe *os.File) error {
	defer pipe.Close()
	if w == nil {
		w = io.Discard
	}
	_, err := io.Copy(w, pipe)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		_, err = io.Copy(w, io.LimitReader(leftovers(pipe.Fd()), maxPipeSize))
	}
	return err
}

// leftovers reads what a pipe holds now, without waiting for more.
type leftovers int

func (fd leftovers) Read(p []byte) (int, error) {
	if err := syscall.SetNonblock(int(fd), true); err != nil {
		return 0, err
	}
	if n, _ := syscall.Read(int(fd), p); n > 0 {
		return n, nil
	}
	return 0, io.EOF
}
