package worktree

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// gitLayout is what differs between the private repository and a slot's .git.
type gitLayout struct {
	bare          bool
	head, shallow string
	borrowed      []string
}

const gitConfig = `[core]
	repositoryformatversion = %d
	bare = %t
	fsync = none
	compression = 1
	excludesFile = /dev/null
	attributesFile = /dev/null
[gc]
	auto = 0
[maintenance]
	auto = false
[merge]
	directoryRenames = false
[user]
	name = %s
	email = %s
%s`

// writeGitDir does the work of git init, without a process.
func (r *Repo) writeGitDir(dir string, layout gitLayout) error {
	version, extensions := 0, ""
	if r.objects.idSize == sha256.Size {
		version, extensions = 1, "[extensions]\n\tobjectformat = sha256\n"
	}
	for _, name := range []string{"", "objects", "objects/info", "refs", "info"} {
		if err := os.Mkdir(filepath.Join(dir, name), 0o755); err != nil {
			return err
		}
	}
	for name, content := range map[string]string{
		"HEAD":                    layout.head + "\n",
		"config":                  fmt.Sprintf(gitConfig, version, layout.bare, authorName, authorEmail, extensions),
		"info/attributes":         exactBytes,
		"objects/info/alternates": strings.Join(layout.borrowed, "\n"),
		"shallow":                 layout.shallow,
	} {
		if content == "" {
			continue
		}
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// resetGitDir follows the reset of the files. A .git that nobody touched needs only HEAD and an index.
func (s *Slot) resetGitDir(ctx context.Context, parent folder, checkout Checkout) error {
	head, err := s.head(ctx, checkout)
	if err != nil {
		return err
	}
	index, err := s.index(head)
	if err != nil {
		return err
	}
	top, err := parent.open(s.name)
	if err != nil {
		return err
	}
	defer top.close()
	if s.gitDir == nil || s.gitDir.scan(top, ".git") != nil || s.gitDir.changed || s.gitDir.dirty {
		if err := s.rebuildGitDir(top, head); err != nil {
			return err
		}
	}
	dir, err := top.open(".git")
	if err != nil {
		return err
	}
	defer dir.close()
	for name, content := range map[string][]byte{"HEAD": []byte(head.String() + "\n"), "index": index} {
		if err := dir.overwrite(name, content); err != nil {
			return err
		}
		if s.gitDir.children[name], err = adopt(dir, name, false); err != nil {
			return err
		}
	}
	s.gitDir.stamp, err = top.lstat(".git")
	return err
}

func (s *Slot) rebuildGitDir(top folder, head oid) error {
	layout := gitLayout{head: head.String(), borrowed: s.Readable()}
	if s.repo.seal == nil {
		layout.shallow = s.repo.shallow
	}
	err := top.remove(".git")
	if err == nil {
		err = s.repo.writeGitDir(filepath.Join(s.Dir(), ".git"), layout)
	}
	if err == nil {
		s.gitDir, err = adopt(top, ".git", false)
	}
	return err
}

// head returns the commit that the slot's git shows. If the checkout names none, it is one of its tree.
func (s *Slot) head(ctx context.Context, checkout Checkout) (head oid, err error) {
	if head = oidOf(checkout.Head); checkout.Head == "" {
		head, err = s.repo.commit(oidOf(checkout.Tree), "", "Start", time.Time{})
	}
	if err != nil || s.repo.seal == nil {
		return head, err
	}
	return s.repo.sealedHead(ctx, head)
}
