package reach

import (
	"fmt"
	"io/fs"
	"slices"
	"sync/atomic"
)

// Memo keeps the last trace. The trees of a run seldom differ in what a trace reads, and following
// every task's commands again for every task would take time by their square. The zero value is ready.
type Memo struct{ last atomic.Pointer[witness] }

// Trace is the package's Trace, but its result is shared and so must not be changed.
func (m *Memo) Trace(tree fs.FS, commands []string) *Reach {
	if last := m.last.Load(); last != nil && slices.Equal(last.commands, commands) && last.holdsFor(tree) {
		return last.reach
	}
	w := &witness{tree: tree, commands: commands, answers: map[question]string{}}
	w.reach = Trace(w, commands)
	m.last.Store(w)
	return w.reach
}

// witness is a tree that notes all that a trace learns from it.
type witness struct {
	tree     fs.FS
	commands []string
	reach    *Reach
	answers  map[question]string
	opened   bool // what is read through an open file is not noted
}

type question struct{ kind, name string }

// answer is what a trace can learn by asking: of a file's details, it uses only the mode.
func (q question) answer(tree fs.FS) string {
	mode := func(info fs.FileInfo, err error) string {
		if err != nil {
			return err.Error()
		}
		return info.Mode().String()
	}
	switch q.kind {
	case "stat":
		return mode(fs.Stat(tree, q.name))
	case "lstat":
		return mode(fs.Lstat(tree, q.name))
	case "link":
		target, err := fs.ReadLink(tree, q.name)
		return fmt.Sprintf("%q %v", target, err)
	case "list":
		entries, err := fs.ReadDir(tree, q.name)
		return fmt.Sprintf("%q %v", entries, err)
	default:
		content, err := fs.ReadFile(tree, q.name)
		return fmt.Sprintf("%v\x00%s", err, content)
	}
}

func (w *witness) holdsFor(tree fs.FS) bool {
	for q, answer := range w.answers {
		if q.answer(tree) != answer {
			return false
		}
	}
	return !w.opened
}

func (w *witness) note(kind, name string) {
	q := question{kind, name}
	if _, known := w.answers[q]; !known {
		w.answers[q] = q.answer(w.tree)
	}
}

func (w *witness) Open(name string) (fs.File, error) {
	w.opened = true
	return w.tree.Open(name)
}

func (w *witness) Stat(name string) (fs.FileInfo, error) {
	w.note("stat", name)
	return fs.Stat(w.tree, name)
}

func (w *witness) Lstat(name string) (fs.FileInfo, error) {
	w.note("lstat", name)
	return fs.Lstat(w.tree, name)
}

func (w *witness) ReadLink(name string) (string, error) {
	w.note("link", name)
	return fs.ReadLink(w.tree, name)
}

func (w *witness) ReadDir(name string) ([]fs.DirEntry, error) {
	w.note("list", name)
	return fs.ReadDir(w.tree, name)
}

func (w *witness) ReadFile(name string) ([]byte, error) {
	w.note("read", name)
	return fs.ReadFile(w.tree, name)
}
