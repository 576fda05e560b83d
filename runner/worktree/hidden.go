package worktree

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"omk-ci/evidence/glob"
	"omk-ci/evidence/record"
)

// Hide keeps the files that the globs name out of every slot that does not reveal them, and seals
// the repository. Call it before the first Acquire.
func (r *Repo) Hide(globs []string) {
	r.hidden = append(r.hidden, globs...)
	if r.seal == nil {
		r.seal = &seal{dir: filepath.Join(r.dir, "visible"), held: map[oid]bool{}}
	}
}

type viewKey struct {
	tree        oid
	dir, reveal string
}

// view returns the tree at dir without the hidden files, but for the revealed ones.
func (r *Repo) view(id oid, dir string, reveal []string) (oid, error) {
	if len(r.hidden) == 0 {
		return id, nil
	}
	key := viewKey{id, dir, strings.Join(reveal, "\x00")}
	if cached, ok := r.views.Load(key); ok {
		return cached.(oid), nil
	}
	entries, err := r.objects.tree(id)
	if err != nil {
		return "", err
	}
	var visible tree
	for _, e := range entries {
		if e.entry, err = r.viewEntry(e.entry, join(dir, e.name), reveal); err != nil {
			return "", err
		} else if e.exists() {
			visible = append(visible, e)
		}
	}
	if !slices.Equal(visible, entries) {
		if id, err = r.objects.putTree(visible); err != nil {
			return "", err
		}
	}
	r.views.Store(key, id)
	return id, nil
}

func (r *Repo) viewEntry(e entry, path string, reveal []string) (entry, error) {
	switch {
	case e.mode == modeTree:
		id, err := r.view(e.id, path, reveal)
		if err != nil {
			return entry{}, err
		}
		if entries, err := r.objects.tree(id); err != nil || len(entries) == 0 {
			return entry{}, err // even the name of a folder of hidden files stays unseen
		}
		return entry{modeTree, id}, nil
	case glob.Match(r.hidden, path) && !glob.Match(reveal, path):
		return entry{}, nil
	case e.mode == modeSubmodule:
		if found, err := r.objects.has(e.id); !found {
			return e, err
		}
		whole, err := r.treeOf(e.id)
		if err != nil {
			return entry{}, err
		}
		if visible, err := r.view(whole, path, reveal); err != nil || visible == whole {
			return e, err
		}
		return entry{}, record.Preflightf("hidden names files inside the submodule %s: hide all of it or none", path)
	}
	return e, nil
}

// restoreHidden undoes what a snapshot did to hidden files, as by putting a file in place of their folder.
func (r *Repo) restoreHidden(start, snapshot oid) (oid, error) {
	if len(r.hidden) == 0 {
		return snapshot, nil
	}
	changes, err := r.objects.diff(nil, "", start, snapshot)
	if err != nil {
		return "", err
	}
	undo := edits{}
	for _, c := range changes {
		if glob.Match(r.hidden, c.path) {
			undo[c.path] = c.from
		}
	}
	return r.objects.edit(snapshot, undo)
}

// seal is the object folder of sealed slots. It holds only what one of them had as its HEAD.
type seal struct {
	dir  string
	mu   sync.Mutex
	held map[oid]bool
}

// maxLooseExport is the number of objects up to which writing them beats starting git for a pack.
const maxLooseExport = 64

// sealedHead returns a commit without parents of what is visible in head, and lets sealed slots read it.
func (r *Repo) sealedHead(ctx context.Context, head oid) (oid, error) {
	whole, err := r.treeOf(head)
	if err != nil {
		return "", err
	}
	visible, err := r.view(whole, "", nil)
	if err != nil {
		return "", err
	}
	commit, err := r.commit(visible, "", "Start", time.Time{})
	if err != nil {
		return "", err
	}
	r.seal.mu.Lock()
	defer r.seal.mu.Unlock()
	if r.seal.held[commit] {
		return commit, nil
	}
	r.seal.held[commit] = true
	ids, err := r.reachable([]oid{commit}, r.seal.held, entry{modeTree, visible}, false)
	if err == nil {
		err = r.export(ctx, ids)
	}
	if err != nil {
		clear(r.seal.held) // some of it was not written
	}
	return commit, err
}

func (r *Repo) export(ctx context.Context, ids []oid) error {
	if err := os.MkdirAll(filepath.Join(r.seal.dir, "pack"), 0o755); err != nil {
		return err
	}
	if len(ids) > maxLooseExport {
		return r.pack(ctx, ids, nil, filepath.Join(r.seal.dir, "pack", "pack"))
	}
	err := r.objects.load(slices.Clone(ids)...)
	for i := 0; err == nil && i < len(ids); i++ {
		err = writeLoose(r.seal.dir, ids[i], r.objects.lookup(ids[i]))
	}
	return err
}
