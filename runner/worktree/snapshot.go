package worktree

import (
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"omk-ci/evidence/glob"
	"omk-ci/evidence/record"
)

// Limits on what a snapshot takes.
const (
	maxPath     = 4096
	maxFileSize = 1 << 30
)

// Snapshot returns the tree of the slot's files. Every process that ran in it must have ended, and
// none may start before the slot is switched or released.
// It leaves out .git at any depth, the layer, special files, and new files that are ignored or tool
// droppings. Hidden files stay as the checkout's tree has them.
func (s *Slot) Snapshot(ctx context.Context) (string, error) {
	start, err := s.repo.objects.root(s.checkout.Tree)
	if err != nil {
		return "", err
	}
	found := &survey{slot: s, start: start, edits: edits{}}
	err = s.inParent(func(parent folder) error {
		began := time.Now()
		if err := s.scan(parent); err != nil {
			return err
		}
		s.snapshotAt = began
		if s.root.changed {
			return unstorablef("the worktree itself was removed or replaced")
		}
		return found.known(parent, s.name, "", s.root)
	})
	if err != nil {
		return "", err
	}
	if err := found.store(ctx); err != nil {
		return "", err
	}
	id, err := s.repo.objects.edit(start, found.edits)
	if err != nil {
		return "", err
	}
	id, err = s.repo.restoreHidden(start, id)
	return id.String(), err
}

// LeftOut lists what the last snapshot did not take only because it lies among set-up's output.
func (s *Slot) LeftOut() []string { return s.leftOut }

func unstorablef(format string, args ...any) error {
	return record.Failuref(record.ClassGate, format, args...)
}

// survey gathers what differs in a scanned slot.
type survey struct {
	slot       *Slot
	start      oid
	edits      edits
	files      []surveyed
	leftOut    []string // written among set-up's output
	submodules []string // those in which something happened
}

// surveyed is a file or link that may have new content.
type surveyed struct {
	path  string
	stamp stamp
	old   *node // nil for a new one
}

// known visits a tracked path.
func (v *survey) known(parent folder, name, path string, n *node) error {
	if !n.changed && !n.dirty {
		return nil
	}
	// A folder that set-up left empty is nobody's output, as it is nothing to git.
	if n.layer && n.holdsFiles() {
		return v.inLayer(path, n)
	}
	if n.mode == modeSubmodule {
		v.submodules = append(v.submodules, path)
	}
	if n.changed {
		return v.replaced(parent, name, path, n)
	}
	dir, err := parent.open(name)
	if err != nil {
		return err
	}
	defer dir.close()
	for name, child := range n.children {
		if child.changed || child.dirty {
			if err := v.known(dir, name, join(path, name), child); err != nil {
				return err
			}
		}
	}
	return v.addAll(dir, path, n.extra)
}

// inLayer notes what was written among set-up's output.
func (v *survey) inLayer(path string, n *node) error {
	if dropping, err := v.slot.repo.isDropping(v.start, path, os.DirFS(v.slot.Dir())); err != nil || dropping {
		return err
	}
	if n.changed && n.children == nil {
		v.leftOut = append(v.leftOut, path)
	}
	for _, name := range n.extra {
		v.leftOut = append(v.leftOut, join(path, name))
	}
	for name, child := range n.children {
		if child.changed || child.dirty {
			if err := v.inLayer(join(path, name), child); err != nil {
				return err
			}
		}
	}
	return nil
}

func (v *survey) replaced(parent folder, name, path string, n *node) error {
	now, err := parent.lstat(name)
	if err != nil && !os.IsNotExist(err) {
		return err
	}
	if n.children == nil && isStorable(now) {
		v.files = append(v.files, surveyed{path, now, n})
		return nil
	}
	v.removed(path, n)
	if now.mode == 0 {
		return nil
	}
	return v.added(parent, name, path)
}

func isStorable(s stamp) bool { return s.kind() == unix.S_IFREG || s.kind() == unix.S_IFLNK }

// removed goes file by file, since a folder may also hold hidden ones.
func (v *survey) removed(path string, n *node) {
	if n.mode != modeTree && !n.layer {
		v.edits[path] = entry{}
		return
	}
	for name, child := range n.children {
		if !child.layer {
			v.removed(join(path, name), child)
		}
	}
}

func (v *survey) addAll(dir folder, path string, names []string) error {
	for _, name := range names {
		if err := v.added(dir, name, join(path, name)); err != nil {
			return err
		}
	}
	return nil
}

// added visits something new. A repository inside the slot counts as its plain files.
func (v *survey) added(parent folder, name, path string) error {
	if len(v.slot.Dir())+len(path) >= maxPath-len("//.gitignore") {
		return unstorablef("the path %.80q... is too long to store", path)
	}
	dropping, err := v.slot.repo.isDropping(v.start, path, os.DirFS(v.slot.Dir()))
	if err != nil || dropping || name == ".git" {
		return err
	}
	now, err := parent.lstat(name)
	if isStorable(now) {
		v.files = append(v.files, surveyed{path: path, stamp: now})
	}
	if err != nil || !now.isDir() {
		return err
	}
	return parent.enter(name, now, func(dir folder, names []string) error { return v.addAll(dir, path, names) })
}

// store turns the surveyed files into objects and edits.
func (v *survey) store(ctx context.Context) error {
	fresh := slices.Clone(v.leftOut)
	for _, file := range v.files {
		if file.old == nil {
			fresh = append(fresh, file.path)
		}
	}
	ignored, err := v.slot.ignored(ctx, fresh)
	if err != nil {
		return err
	}
	v.slot.leftOut = slices.Sorted(slices.Values(slices.DeleteFunc(v.leftOut, func(path string) bool { return ignored[path] })))
	for _, file := range v.files {
		if err := ctx.Err(); err != nil {
			return err
		}
		if ignored[file.path] || glob.Match(v.slot.repo.hidden, file.path) {
			continue
		}
		e, err := v.slot.storeFile(file)
		if err != nil {
			return err
		}
		if file.old == nil || e != file.old.entry {
			v.edits[file.path] = e
		}
	}
	return v.checkSubmodules()
}

// checkSubmodules refuses changes that belong to another repository. A folder that is gone removes
// its submodule only if .gitmodules changed too: alone, it is more likely a slip.
func (v *survey) checkSubmodules() error {
	_, declared := v.edits[".gitmodules"]
	for _, submodule := range v.submodules {
		if _, removed := v.edits[submodule]; removed && declared {
			continue
		}
		for name := range v.edits {
			if strings.HasPrefix(name+"/", submodule+"/") {
				return unstorablef("%q changed, but a task cannot change the submodule %s", name, submodule)
			}
		}
	}
	return nil
}
