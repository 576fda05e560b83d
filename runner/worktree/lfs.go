package worktree

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// An LFS pointer is a blob of these sizes that starts with this line.
const (
	lfsVersion                   = "version https://git-lfs.github.com/spec/v1\n"
	minLFSPointer, maxLFSPointer = 120, 200
)

// lfsDigest returns the SHA-256 of the content that a blob points at, or "" for an ordinary blob.
func lfsDigest(blob object) string {
	if blob.size < minLFSPointer || blob.size > maxLFSPointer {
		return ""
	}
	text, _ := blob.text() // a failure shows when the blob is copied
	rest, isPointer := strings.CutPrefix(text, lfsVersion+"oid sha256:")
	digest, _, _ := strings.Cut(rest, "\n")
	if !isPointer || len(oidOf(digest)) != sha256.Size {
		return ""
	}
	return digest
}

// openLFS returns the content that a blob points at, or nil if it is no pointer or was never fetched.
func (r *Repo) openLFS(blob object) *os.File {
	digest := lfsDigest(blob)
	if digest == "" {
		return nil
	}
	for _, objects := range r.borrowed {
		if file, err := os.Open(filepath.Join(objects, "..", "lfs", "objects", digest[:2], digest[2:4], digest)); err == nil {
			return file
		}
	}
	r.lackedLFS.Store(true)
	return nil
}

// LackedLFS reports whether a slot was given a pointer for want of its content.
func (r *Repo) LackedLFS() bool { return r.lackedLFS.Load() }

// pointsAt reports whether the blob is the LFS pointer of the content.
func (r *Repo) pointsAt(id oid, content io.Reader) (bool, error) {
	blob, err := r.objects.get(id, "blob")
	if err != nil {
		return false, err
	}
	sum := sha256.New()
	if err := copyAll(sum, content); err != nil {
		return false, fmt.Errorf("compare with the LFS pointer: %w", err)
	}
	return hex.EncodeToString(sum.Sum(nil)) == lfsDigest(blob), nil
}

// OutsideLFS lists the changed files that are stored whole, though the attributes send them to LFS.
func (r *Repo) OutsideLFS(fromTree, toTree string) (paths []string, err error) {
	changes, err := r.changes(fromTree, toTree)
	for _, c := range changes {
		if c.to.mode != fileMode(c.to.mode) || r.attributes.value(c.path, "filter") != "lfs" {
			continue
		}
		if blob, err := r.objects.get(c.to.id, "blob"); err != nil {
			return nil, err
		} else if blob.size > 0 && lfsDigest(blob) == "" {
			paths = append(paths, c.path)
		}
	}
	return paths, err
}
