package worktree

import (
	"context"
	"fmt"
	"sync/atomic"

	"golang.org/x/sys/unix"
)

// reset is one pass that makes a scanned slot hold a tree. Whatever was touched is deleted and
// written anew, even if its content is right, so that no mode, time or hard link survives.
type reset struct {
	ctx       context.Context
	repo      *Repo
	layerLost atomic.Bool
}

// folder makes the folder n hold want. For a folder of the layer, want is absent.
func (p *reset) folder(parent folder, name, path string, n *node, want entry) error {
	if !n.dirty && n.entry == want {
		return nil
	}
	if err := p.ctx.Err(); err != nil {
		return err
	}
	entries, err := p.repo.listing(want)
	if err != nil {
		return err
	}
	dir, err := parent.open(name)
	if err != nil {
		return err
	}
	defer dir.close()
	if err := p.prune(dir, n, entries); err != nil {
		return err
	}
	if err := p.fill(dir, path, n, entries); err != nil {
		return err
	}
	var work fanOut
	for name, child := range n.children {
		if child.children == nil {
			continue
		}
		if want := entries.find(name); child.dirty || child.entry != want {
			work.do(func() error { return p.folder(dir, name, join(path, name), child, want) })
		}
	}
	if err := work.wait(); err != nil {
		return err
	}
	n.entry, n.dirty, n.extra = want, false, nil
	n.stamp, err = parent.lstat(name)
	return err
}

// prune deletes what is new, changed or not wanted.
func (p *reset) prune(dir folder, n *node, entries tree) error {
	unwanted := n.extra
	for name, child := range n.children {
		// What the layer holds is absent from a tree, so it stays until a tree wants its name.
		want := entries.find(name)
		if !child.changed && (child.entry == want || child.isFolder() && want.isFolder()) {
			continue
		}
		if child.holdsLayer() {
			p.layerLost.Store(true)
		}
		delete(n.children, name)
		unwanted = append(unwanted, name)
	}
	for _, name := range unwanted {
		if err := dir.remove(name); err != nil {
			return err
		}
	}
	return nil
}

// fill writes the missing files, and makes the missing folders empty.
func (p *reset) fill(dir folder, path string, n *node, entries tree) error {
	var missing tree
	var ids []oid
	for _, e := range entries {
		if n.children[e.name] == nil {
			missing, ids = append(missing, e), append(ids, e.id)
		}
	}
	if err := p.repo.objects.load(ids...); err != nil {
		return err
	}
	for _, e := range missing {
		child, err := p.create(dir, join(path, e.name), e)
		if err != nil {
			return fmt.Errorf("check out: %w", err)
		}
		n.children[e.name] = child
	}
	return nil
}

func (p *reset) create(dir folder, path string, e namedEntry) (*node, error) {
	if e.isFolder() {
		return makeFolder(dir, e.name)
	}
	n := &node{entry: e.entry}
	blob, err := p.repo.objects.get(e.id, "blob")
	if err != nil {
		return nil, err
	}
	if e.mode == modeLink {
		err = makeLink(dir, e.name, blob)
	} else if content := p.repo.openLFS(blob); content != nil {
		defer content.Close()
		n.lfs, err = true, dir.create(e.name, e.mode&0o777, content)
	} else {
		err = p.write(dir, path, e, blob)
	}
	if err == nil {
		n.stamp, err = dir.lstat(e.name)
	}
	return n, err
}

func (p *reset) write(dir folder, path string, e namedEntry, blob object) error {
	content, err := p.repo.checkedOut(path, blob)
	if err != nil {
		return err
	}
	return dir.create(e.name, e.mode&0o777, content)
}

func makeFolder(parent folder, name string) (*node, error) {
	err := call("mkdir", name, func() error { return unix.Mkdirat(parent.fd, name, 0o755) })
	return &node{children: map[string]*node{}, dirty: true}, err
}

func makeLink(parent folder, name string, blob object) error {
	target, err := blob.text()
	if err != nil {
		return err
	}
	return call("symlink", name, func() error { return unix.Symlinkat(target, parent.fd, name) })
}
