package worktree

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"omk-ci/evidence/record"
)

// uncommitted is a tracked path that differs from HEAD.
type uncommitted struct {
	path        string
	inSubmodule bool // the path is a submodule with edited files
}

func (s *Source) status(ctx context.Context) ([]uncommitted, error) {
	out, err := s.git.output(ctx, "status", "--porcelain=v2", "-z", "--untracked-files=no", "--no-renames", "--ignore-submodules=untracked")
	if err != nil {
		return nil, err
	}
	var found []uncommitted
	for _, line := range records(out) {
		// A changed path has nine fields and an unmerged one eleven; the path is the last.
		if count := map[byte]int{'1': 9, 'u': 11}[line[0]]; count > 0 {
			fields := strings.SplitN(line, " ", count)
			found = append(found, uncommitted{path: fields[count-1], inSubmodule: strings.Contains(fields[2], "M")})
		}
	}
	return found, nil
}

// Dirty lists the tracked files that differ from HEAD, staged or not. It leaves the index as it is.
func (s *Source) Dirty(ctx context.Context) ([]string, error) {
	changed, err := s.status(ctx)
	var paths []string
	for _, c := range changed {
		paths = append(paths, c.path)
	}
	return paths, err
}

// SnapshotSource returns the tree that `git add -A` would give in the user's checkout, less run
// folders and the tool droppings that tree, the committed one, lacks.
func (r *Repo) SnapshotSource(ctx context.Context, tree string) (string, error) {
	changed, err := r.source.status(ctx)
	if err != nil {
		return "", err
	}
	for _, c := range changed {
		if c.inSubmodule {
			return "", record.Preflightf("the submodule %s has uncommitted changes, which a run cannot include: commit them there", c.path)
		}
	}
	working, err := r.addSource(ctx)
	if err != nil {
		return "", err
	}
	return r.rebuild(tree, working, func(c change) (bool, error) {
		if c.from.exists() {
			return true, nil
		}
		dropping, err := r.isDropping(oidOf(tree), c.path, os.DirFS(r.source.Top))
		if err != nil || dropping || c.to.mode != modeSubmodule {
			return !dropping, err
		}
		if found, err := r.objects.has(c.to.id); err != nil || found {
			return found, err
		}
		return false, record.Preflightf("%s is a repository inside this one: make it a submodule, or ignore it", c.path)
	})
}

// addSource works on a copy of the user's index, with their settings, so that line ends, filters and
// a sparse checkout mean what they mean to the user. The objects go to the private repository.
func (r *Repo) addSource(ctx context.Context) (string, error) {
	scratch, err := os.MkdirTemp(r.dir, "index")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	index := filepath.Join(scratch, "index")
	if err := copyIndex(filepath.Join(r.source.gitDir, "index"), index); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	g := r.source.git.with("GIT_INDEX_FILE="+index, "GIT_OBJECT_DIRECTORY="+r.objects.dir, "GIT_CONFIG_COUNT=2",
		"GIT_CONFIG_KEY_0=core.splitIndex", "GIT_CONFIG_VALUE_0=false", "GIT_CONFIG_KEY_1=core.safecrlf", "GIT_CONFIG_VALUE_1=false")
	if _, err := g.output(ctx, "add", "--all", "--sparse", "--", ".", ":(exclude,glob)**/.omk/runs/**"); err != nil {
		return "", record.Preflightf("cannot include the uncommitted files: %v", err)
	}
	return g.output(ctx, "write-tree")
}

// copyIndex keeps the time of the file, by which git knows which entries it must check by content.
func copyIndex(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if err := os.WriteFile(to, data, 0o600); err != nil {
		return err
	}
	return os.Chtimes(to, info.ModTime(), info.ModTime())
}
