package worktree

import (
	"context"
	"errors"

	"omk-ci/evidence/record"
)

// change is a file, link or submodule that differs between two trees.
type change struct {
	path     string
	from, to entry
}

// Changes lists the files that differ, sorted by path.
func (r *Repo) Changes(_ context.Context, fromTree, toTree string) ([]record.Change, error) {
	changes, err := r.changes(fromTree, toTree)
	var listed []record.Change
	for _, c := range changes {
		kind := record.Modified
		if !c.from.exists() {
			kind = record.Added
		} else if !c.to.exists() {
			kind = record.Deleted
		}
		listed = append(listed, record.Change{Path: c.path, Kind: kind})
	}
	return listed, err
}

func (r *Repo) changes(fromTree, toTree string) ([]change, error) {
	from, fromErr := r.objects.root(fromTree)
	to, toErr := r.objects.root(toTree)
	if err := errors.Join(fromErr, toErr); err != nil {
		return nil, err
	}
	return r.objects.diff(nil, "", from, to)
}

// diff appends the changes between two trees, and enters only the folders that differ.
func (s *store) diff(changes []change, dir string, fromID, toID oid) ([]change, error) {
	from, fromErr := s.tree(fromID)
	to, toErr := s.tree(toID)
	err := errors.Join(fromErr, toErr)
	for err == nil && len(from)+len(to) > 0 {
		var name string
		var before, after entry
		order := compareFirst(from, to)
		if order <= 0 {
			name, before, from = from[0].name, from[0].entry, from[1:]
		}
		if order >= 0 {
			name, after, to = to[0].name, to[0].entry, to[1:]
		}
		switch {
		case before == after:
		case before.mode == modeTree || after.mode == modeTree: // in git's order, a tree never pairs with a file
			changes, err = s.diff(changes, join(dir, name), before.id, after.id)
		default:
			changes = append(changes, change{join(dir, name), before, after})
		}
	}
	return changes, err
}

// compareFirst orders two lists by their first entries. An empty list comes last.
func compareFirst(a, b tree) int {
	if len(a) == 0 || len(b) == 0 {
		return len(b) - len(a)
	}
	return gitOrder(a[0], b[0])
}
