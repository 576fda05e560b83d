package record

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
)

// Stored is a file of the run folder that is being written. It comes to exist with its first byte,
// and the next event after Close pins it. It is safe for concurrent use.
type Stored struct {
	mu      sync.Mutex
	filters []io.WriteCloser // in the order in which bytes pass them
	front   io.Writer
	sink    *sink
}

// Store starts a file whose bytes are kept exactly. The caller knows that they hold no secret.
func (l *Log) Store(name string) *Stored {
	sink := &sink{log: l, name: name, sum: sha256.New()}
	return &Stored{front: sink, sink: sink}
}

// StoreText starts a redacted file.
func (l *Log) StoreText(name string) *Stored { return l.Store(name).through(l.redactor.Writer) }

// StoreOutput starts a redacted file that keeps only the start and the end of very long output.
func (l *Log) StoreOutput(name string) *Stored {
	return l.Store(name).through(func(w io.Writer) io.WriteCloser { return &clip{w: w, keep: keptOutput} }).through(l.redactor.Writer)
}

// Save stores the text, redacted, and returns its path.
func (l *Log) Save(name, text string) string {
	file := l.StoreText(name)
	_, _ = io.WriteString(file, text) // a failed write is the log's to report
	return file.Close()
}

func (s *Stored) through(filter func(io.Writer) io.WriteCloser) *Stored {
	front := filter(s.front)
	s.front, s.filters = front, append([]io.WriteCloser{front}, s.filters...)
	return s
}

func (s *Stored) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.front.Write(p)
}

// Close returns the file's path in the run folder, or "" if nothing was written.
// A failed write breaks the log, whose Err reports it.
func (s *Stored) Close() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, filter := range s.filters {
		_ = filter.Close() // a filter fails only when the sink does, which remembers it
	}
	return s.sink.close()
}

type sink struct {
	log  *Log
	name string
	file *os.File
	sum  hash.Hash
	size int64
	err  error
}

func (s *sink) Write(p []byte) (int, error) {
	if len(p) == 0 {
		return 0, nil
	}
	if s.file == nil && s.err == nil {
		s.err = s.create()
	}
	if s.err != nil {
		return 0, s.err
	}
	var n int
	n, s.err = s.file.Write(p)
	s.sum.Write(p[:n])
	s.size += int64(n)
	return n, s.err
}

// create never overwrites, for an earlier event may pin the name: it numbers the new file instead.
func (s *sink) create() (err error) {
	if err := os.MkdirAll(filepath.Join(s.log.dir, path.Dir(s.name)), 0o755); err != nil {
		return err
	}
	ext := path.Ext(s.name)
	stem := strings.TrimSuffix(s.name, ext)
	for n := 2; ; n++ {
		s.file, err = os.OpenFile(filepath.Join(s.log.dir, s.name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
		if !errors.Is(err, fs.ErrExist) {
			return err
		}
		s.name = fmt.Sprintf("%s.%d%s", stem, n, ext)
	}
}

func (s *sink) close() string {
	if s.file != nil {
		s.err = errors.Join(s.err, s.file.Close())
	}
	s.log.mu.Lock()
	defer s.log.mu.Unlock()
	if s.err != nil && s.log.err == nil {
		s.log.err = fmt.Errorf("store %s: %w", s.name, s.err)
	}
	if s.file == nil {
		return ""
	}
	s.log.pending = append(s.log.pending, File{Path: s.name, SHA256: hex.EncodeToString(s.sum.Sum(nil)), Size: s.size})
	return s.name
}

// Tail returns the end of one of the run's files.
func (l *Log) Tail(name string) string { return Tail(os.DirFS(l.dir), name) }

// Tail returns the end of a stored file, as much as a prompt has room for. It is empty if there is no such file.
func Tail(files fs.FS, name string) string {
	const room = 12 << 10
	file, err := files.Open(name)
	if err != nil {
		return ""
	}
	defer file.Close()
	if seeker, ok := file.(io.Seeker); ok {
		_, _ = seeker.Seek(-room, io.SeekEnd) // a shorter file is read from its start
	}
	tail, _ := io.ReadAll(file)
	return string(tail)
}
