package worktree

import (
	"errors"
	"io/fs"
)

// node is something that omk-ci put or accepted in a slot, and what the last scan found of it.
type node struct {
	entry                     // what it holds; absent for what is not tracked
	stamp    stamp            // as omk-ci left it
	children map[string]*node // nil unless it is a folder
	layer    bool             // set-up made it
	lfs      bool             // it holds the content that its blob points at
	top      bool             // the slot's own folder, whose .git is looked after apart

	changed bool     // it is edited, gone, or of another kind
	dirty   bool     // a folder in or below which something happened
	size    int      // how many nodes are below it
	extra   []string // the names in a folder that are new
}

// scan compares the disk with a node and all below it. It also restores the modes of folders.
func (n *node) scan(parent folder, name string) error {
	now, err := parent.lstat(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if n.children == nil {
		n.changed = n.changed || now != n.stamp
		return nil
	}
	n.dirty, n.extra = false, nil
	if n.changed = n.changed || !now.isDir(); n.changed {
		return nil
	}
	if now.mode != n.stamp.mode {
		if err := parent.chmod(name, n.stamp.permissions()); err != nil {
			return err
		}
	}
	dir, err := parent.open(name)
	if err != nil {
		return err
	}
	defer dir.close()
	// A folder's ctime moves when a name is added, so most folders need no listing.
	if n.dirty = now != n.stamp; n.dirty {
		if err := n.findExtra(dir); err != nil {
			return err
		}
	}
	return n.scanChildren(dir)
}

func (n *node) findExtra(dir folder) error {
	names, err := dir.names()
	for _, name := range names {
		if n.children[name] == nil && (!n.top || name != ".git") {
			n.extra = append(n.extra, name)
		}
	}
	return err
}

// minParallelScan is the size of folder from which a goroutine is worth its start.
const minParallelScan = 100

func (n *node) scanChildren(dir folder) error {
	var work fanOut
	for name, child := range n.children {
		if child.size >= minParallelScan {
			work.do(func() error { return child.scan(dir, name) })
		} else if err := child.scan(dir, name); err != nil {
			return errors.Join(err, work.wait())
		}
	}
	err := work.wait()
	n.size = len(n.children)
	for _, child := range n.children {
		n.dirty, n.size = n.dirty || child.changed || child.dirty, n.size+child.size
	}
	return err
}

// adopt returns a node for what is on disk now.
func adopt(parent folder, name string, layer bool) (*node, error) {
	now, err := parent.lstat(name)
	n := &node{stamp: now, layer: layer}
	if err != nil || !now.isDir() {
		return n, err
	}
	n.stamp.mode |= 0o700 // as enter leaves it
	n.children = map[string]*node{}
	return n, parent.enter(name, now, func(dir folder, names []string) (err error) {
		for i := 0; err == nil && i < len(names); i++ {
			n.children[names[i]], err = adopt(dir, names[i], layer)
		}
		return err
	})
}
