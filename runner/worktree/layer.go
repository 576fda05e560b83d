package worktree

import (
	"context"
	"errors"
	"io/fs"
)

// HasLayer reports whether the slot holds, intact, the set-up layer that its checkout asked for.
func (s *Slot) HasLayer() bool { return s.layer != "" }

// KeepLayer makes the untracked things now in the slot its set-up layer, and undoes what set-up did
// to tracked files. Later resets keep the layer and delete what was added inside it; if a file of it
// was changed or removed, they drop it all. It is never part of a snapshot.
//
// Call it once set-up's caches are gone: deleting another hard link to a file counts as a change.
func (s *Slot) KeepLayer(key string) error {
	if key == "" {
		return errors.New("a layer needs a key")
	}
	return s.inParent(func(parent folder) error {
		if err := s.scan(parent); err != nil {
			return err
		}
		if err := s.root.adoptLayer(parent, s.name); err != nil {
			return err
		}
		s.layer, s.checkout.Layer, s.layerSawHidden = key, key, false
		err := s.reset(context.Background(), parent, s.checkout)
		s.layerSawHidden = len(s.checkout.Reveal) > 0
		return err
	})
}

// adoptLayer takes in what is new below a scanned folder, and what has changed in an earlier layer.
func (n *node) adoptLayer(parent folder, name string) error {
	if n.changed || !n.dirty {
		return nil
	}
	dir, err := parent.open(name)
	if err != nil {
		return err
	}
	defer dir.close()
	untracked := n.extra
	for name, child := range n.children {
		if child.layer && (child.changed || child.dirty) {
			delete(n.children, name)
			untracked = append(untracked, name)
		} else if err := child.adoptLayer(dir, name); err != nil {
			return err
		}
	}
	n.extra = nil
	for _, name := range untracked {
		if child, err := adopt(dir, name, true); err == nil {
			n.children[name] = child
		} else if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func (n *node) holdsLayer() bool {
	if n.layer {
		return true
	}
	for _, child := range n.children {
		if child.holdsLayer() {
			return true
		}
	}
	return false
}

func (n *node) holdsFiles() bool {
	for _, child := range n.children {
		if child.holdsFiles() {
			return true
		}
	}
	return n.children == nil
}

// condemnLayer marks the layer as changed, so that the next pass deletes it.
func (n *node) condemnLayer() {
	for _, child := range n.children {
		if child.layer {
			child.changed = true
		} else {
			child.condemnLayer()
		}
		n.dirty = n.dirty || child.changed || child.dirty
	}
}
