package history

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"omk-ci/evidence/record"
)

const pollEvery = 50 * time.Millisecond

// Chunk is a piece of one log.
type Chunk struct {
	Task string `json:"task"`
	Path string `json:"path"`
	Text string `json:"text"`
}

// Logs hands on the logs of the run, or of one task, in the order in which they were written.
// With follow it goes on until the run ends.
func (r *Run) Logs(ctx context.Context, task string, follow bool, take func(Chunk) error) error {
	if task != "" && r.Task(task) == nil && len(r.logFiles(task)) == 0 && (r.Ended() || len(r.Tasks) > 0) {
		return fmt.Errorf("run %s has no task %q: `omk-ci status %[1]s` lists its tasks", r.Run.ID, task)
	}
	reader := logReader{dir: r.Dir, read: map[string]int64{}, buffer: make([]byte, 64<<10), take: take}
	for {
		_, live := record.OwnerOf(r.Dir) // asked first, so that the last pass sees all
		for _, name := range r.logFiles(task) {
			if err := reader.catchUp(name); err != nil {
				return err
			}
		}
		if !follow || !live {
			return nil
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(pollEvery):
		}
	}
}

// logFiles lists pinned logs as the events pinned them, then those still open by name.
func (r *Run) logFiles(task string) []string {
	names, _ := fs.Glob(r.Files(), "logs/*/*") // the pattern is valid
	names = slices.DeleteFunc(names, func(name string) bool { return task != "" && taskOf(name) != task })
	order := map[string]int{}
	for i, file := range r.Record.Files {
		order[file.Path] = i - len(r.Record.Files)
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(order[a], order[b]) })
	return names
}

func taskOf(log string) string { return filepath.Base(filepath.Dir(log)) }

type logReader struct {
	dir    string
	read   map[string]int64
	buffer []byte
	take   func(Chunk) error
}

func (l *logReader) catchUp(name string) error {
	file, err := os.Open(filepath.Join(l.dir, name))
	if err != nil {
		return err
	}
	defer file.Close()
	for {
		n, err := file.ReadAt(l.buffer, l.read[name])
		if l.read[name] += int64(n); n > 0 {
			if err := l.take(Chunk{Task: taskOf(name), Path: name, Text: string(l.buffer[:n])}); err != nil {
				return err
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// PrintChunks returns a taker that writes each log under a heading.
func PrintChunks(w io.Writer) func(Chunk) error {
	current, separator := "", ""
	return func(chunk Chunk) error {
		if chunk.Path != current {
			fmt.Fprintf(w, "%s==> %s <==\n", separator, chunk.Path)
			current, separator = chunk.Path, "\n"
		}
		_, err := io.WriteString(w, chunk.Text)
		return err
	}
}
