package worktree

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// WriteBase writes a pack of the commit and its files, with no history. It includes the submodules
// that are checked out, so that a replay sees what the gates saw.
func (r *Repo) WriteBase(ctx context.Context, commit string, w io.Writer) error {
	root, err := r.treeOf(oidOf(commit))
	if err != nil {
		return err
	}
	ids, err := r.reachable([]oid{oidOf(commit)}, map[oid]bool{}, entry{modeTree, root}, true)
	if err != nil {
		return err
	}
	return r.pack(ctx, ids, w, "--stdout")
}

// reachable appends the objects at and below an entry that are not seen yet.
func (r *Repo) reachable(ids []oid, seen map[oid]bool, e entry, submodules bool) ([]oid, error) {
	if seen[e.id] || e.mode == modeSubmodule && !submodules {
		return ids, nil
	}
	if e.mode == modeSubmodule {
		if found, err := r.objects.has(e.id); !found {
			return ids, err
		}
	}
	seen[e.id] = true
	ids = append(ids, e.id)
	switch e.mode {
	case modeSubmodule:
		root, err := r.treeOf(e.id)
		if err != nil {
			return nil, err
		}
		return r.reachable(ids, seen, entry{modeTree, root}, submodules)
	case modeTree:
		entries, err := r.objects.tree(e.id)
		for i := 0; err == nil && i < len(entries); i++ {
			ids, err = r.reachable(ids, seen, entries[i].entry, submodules)
		}
		return ids, err
	}
	return ids, nil
}

// pack copies packed data as it is, looks for no new deltas, and does not compress loose objects:
// the archive does that several times faster.
func (r *Repo) pack(ctx context.Context, ids []oid, w io.Writer, destination string) error {
	var list strings.Builder
	for _, id := range ids {
		list.WriteString(id.String() + "\n")
	}
	return r.git.stream(ctx, strings.NewReader(list.String()), w, "pack-objects", "--quiet", "--window=0", "--compression=0", "--delta-base-offset", destination)
}

// loadBase takes in what WriteBase wrote. History ends at the base unless the source has its parents.
func (r *Repo) loadBase(ctx context.Context, base string, pack io.Reader) error {
	if err := r.git.stream(ctx, pack, nil, "index-pack", "--stdin"); err != nil {
		return fmt.Errorf("load the base: %w", err)
	}
	parents, err := r.parentsOf(oidOf(base))
	if err != nil {
		return err
	}
	r.made.Store(oidOf(base), true)
	for _, parent := range parents {
		if found, err := r.objects.has(oidOf(parent)); err != nil {
			return err
		} else if !found {
			r.shallow += base + "\n"
			return os.WriteFile(filepath.Join(r.gitDir(), "shallow"), []byte(r.shallow), 0o644)
		}
	}
	return nil
}
