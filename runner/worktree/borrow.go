package worktree

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"omk-ci/evidence/record"
)

// objectDirs lists the folders that hold the source's objects: its own, those of its checked-out
// submodules, and the ones that these borrow from in turn.
func (s *Source) objectDirs(ctx context.Context) ([]string, error) {
	pending := []string{filepath.Join(s.commonDir, "objects")}
	if _, err := os.Lstat(filepath.Join(s.Top, ".gitmodules")); err == nil {
		submodules, err := submoduleObjectDirs(ctx, s.git)
		if err != nil {
			return nil, err
		}
		pending = append(pending, submodules...)
	}
	var dirs []string
	for ; len(pending) > 0; pending = pending[1:] {
		dir, err := filepath.EvalSymlinks(pending[0])
		if err != nil || slices.Contains(dirs, dir) {
			continue // git too goes on without a folder that is gone
		}
		dirs = append(dirs, dir)
		alternates, err := os.ReadFile(filepath.Join(dir, "info", "alternates"))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		for line := range strings.SplitSeq(string(alternates), "\n") {
			if !filepath.IsAbs(line) {
				line = filepath.Join(dir, line)
			}
			pending = append(pending, line)
		}
	}
	return dirs, nil
}

// submoduleObjectDirs goes by the index, for `git submodule` dies on a path that .gitmodules lacks.
func submoduleObjectDirs(ctx context.Context, g git) ([]string, error) {
	out, err := g.output(ctx, "ls-files", "--stage", "-z")
	if err != nil {
		return nil, err
	}
	var dirs []string
	for _, line := range records(out) {
		if !strings.HasPrefix(line, "160000 ") {
			continue
		}
		_, name, _ := strings.Cut(line, "\t")
		inner := git{dir: filepath.Join(g.dir, name), env: g.env}
		if _, err := os.Lstat(filepath.Join(inner.dir, ".git")); err != nil {
			continue // not checked out: it stays an empty folder
		}
		dir, err := inner.output(ctx, "rev-parse", "--path-format=absolute", "--git-path", "objects")
		if err != nil {
			return nil, record.Preflightf("cannot read the submodule %s: %v", name, err)
		}
		nested, err := submoduleObjectDirs(ctx, inner)
		if err != nil {
			return nil, err
		}
		dirs = append(append(dirs, dir), nested...)
	}
	return dirs, nil
}

func (s *Source) isPartial() bool {
	packs, _ := fs.Glob(os.DirFS(s.commonDir), "objects/pack/*.promisor") // the pattern is well formed
	return len(packs) > 0
}

// listing returns what a folder holds: a tree's entries, or those of a submodule's commit. A
// submodule that the user has not checked out is empty.
func (r *Repo) listing(folder entry) (tree, error) {
	if folder.mode != modeSubmodule {
		return r.objects.tree(folder.id)
	}
	if found, err := r.objects.has(folder.id); !found {
		r.lackedSubmodule.Store(true)
		return nil, err
	}
	id, err := r.treeOf(folder.id)
	if err != nil {
		return nil, err
	}
	return r.objects.tree(id)
}

// LackedSubmodule reports whether a submodule was left empty.
func (r *Repo) LackedSubmodule() bool { return r.lackedSubmodule.Load() }
