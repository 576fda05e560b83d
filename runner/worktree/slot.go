package worktree

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"time"
)

// Slot is a folder that holds a checkout, with a throwaway .git in which git works as usual.
type Slot struct {
	repo         *Repo
	parent, name string

	checkout       Checkout
	root           *node     // the files; nil if nothing is known of them
	gitDir         *node     // the throwaway .git; likewise
	layer          string    // the key of the layer among the files
	layerSawHidden bool      // it may hold traces of hidden files, so it serves one checkout only
	snapshotAt     time.Time // when the scan of its snapshot began; zero if it has been reset since
	leftOut        []string
	indexBuffer    []byte
}

// Dir is the slot's folder. It stays the same, for set-up writes absolute paths.
func (s *Slot) Dir() string { return filepath.Join(s.parent, s.name) }

// Readable lists the object folders that the slot's .git borrows from.
func (s *Slot) Readable() []string {
	if s.repo.seal != nil {
		return []string{s.repo.seal.dir}
	}
	return slices.Concat([]string{s.repo.objects.dir}, s.repo.borrowed)
}

// Switch makes the slot hold exactly the checkout, whatever was done in it.
func (s *Slot) Switch(ctx context.Context, checkout Checkout) error {
	return s.switchSince(ctx, checkout, time.Now())
}

// switchSince undoes all that was done before it was asked for. A snapshot begun since has seen all of that.
func (s *Slot) switchSince(ctx context.Context, checkout Checkout, asked time.Time) error {
	return s.inParent(func(parent folder) error {
		if !s.snapshotAt.After(asked) {
			if err := s.scan(parent); err != nil {
				return err
			}
		}
		return s.reset(ctx, parent, checkout)
	})
}

// inParent opens the folder around the slot, which no process in the slot may write.
func (s *Slot) inParent(work func(parent folder) error) error {
	if err := anywhere.chmod(s.parent, 0o700); err != nil { // the sandbox does not stop chmod
		return err
	}
	parent, err := anywhere.open(s.parent)
	if err != nil {
		return err
	}
	defer parent.close()
	parent.inMemory = s.repo.inMemory
	return work(parent)
}

func (s *Slot) scan(parent folder) error {
	if s.root == nil {
		s.root = &node{changed: true}
		return nil
	}
	return s.root.scan(parent, s.name)
}

// reset follows a scan. If it fails half way, the next one starts from nothing.
func (s *Slot) reset(ctx context.Context, parent folder, checkout Checkout) error {
	s.snapshotAt = time.Time{}
	err := s.resetFiles(ctx, parent, checkout)
	if err == nil {
		err = s.resetGitDir(ctx, parent, checkout)
	}
	if err == nil {
		err = parent.awaitTick()
	}
	if s.checkout = checkout; err != nil {
		s.root, s.layer, s.checkout = nil, "", Checkout{}
	}
	return err
}

func (s *Slot) resetFiles(ctx context.Context, parent folder, checkout Checkout) error {
	whole, err := s.repo.objects.root(checkout.Tree)
	if err != nil {
		return err
	}
	visible, err := s.repo.view(whole, "", checkout.Reveal)
	if err != nil {
		return err
	}
	if s.root.changed {
		removeErr := parent.remove(s.name)
		root, makeErr := makeFolder(parent, s.name)
		if err := errors.Join(removeErr, makeErr); err != nil {
			return err
		}
		s.root, s.gitDir, s.layer, root.top = root, nil, "", true
	}
	pass, want := &reset{ctx: ctx, repo: s.repo}, entry{modeTree, visible}
	if err := pass.folder(parent, s.name, "", s.root, want); err != nil {
		return err
	}
	if s.layer == "" || s.layer == checkout.Layer && !s.layerSawHidden && !pass.layerLost.Load() {
		return nil
	}
	s.layer = ""
	s.root.condemnLayer()
	return pass.folder(parent, s.name, "", s.root, want)
}
