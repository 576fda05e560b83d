package runner

import (
	"cmp"
	"context"
	"io/fs"

	"omk-ci/evidence/glob"
	"omk-ci/evidence/record"
	"omk-ci/runner/job"
)

// chooseBase opens the private repository on the commit that the run starts from.
func (r *run) chooseBase(ctx context.Context) error {
	if r.Kind == job.Verify {
		return r.chooseProposal(ctx)
	}
	origin, err := r.resolve(ctx, cmp.Or(r.Base, "HEAD"))
	if err != nil {
		return err
	}
	if err := r.openRepo(ctx, origin); err != nil || !r.Dirty {
		return err
	}
	r.base.Tree, err = r.repo.SnapshotSource(ctx, r.origin.Tree)
	return err
}

func (r *run) resolve(ctx context.Context, rev string) (string, error) {
	commit, err := r.source.Resolve(ctx, rev)
	if err != nil {
		return "", record.Preflightf("%s is not a commit of this repository: check its name, or fetch it", rev)
	}
	return commit, nil
}

// addHiddenFiles lays the files that gates take from another commit over the tree, and hides all hidden files.
func (r *run) addHiddenFiles(ctx context.Context, tree string) (string, error) {
	for gate := range r.job.Gates() {
		if len(gate.Hidden) == 0 {
			continue
		}
		holder := tree
		if gate.HiddenFrom != "" {
			commit, err := r.resolve(ctx, gate.HiddenFrom)
			if err != nil {
				return "", err
			}
			if holder, err = r.repo.TreeOf(ctx, commit); err != nil {
				return "", err
			}
		}
		paths, err := matching(r.repo.Files(holder), gate.Hidden)
		if err != nil {
			return "", err
		}
		if len(paths) == 0 {
			return "", record.Preflightf(
				"no committed file matches the hidden globs %q: commit the files, or include them with --dirty", gate.Hidden)
		}
		if tree, err = r.repo.Overlay(ctx, tree, holder, paths); err != nil {
			return "", err
		}
	}
	return tree, nil
}

func matching(tree fs.FS, globs []string) (paths []string, err error) {
	err = fs.WalkDir(tree, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && glob.Match(globs, path) {
			paths = append(paths, path)
		}
		return err
	})
	return paths, err
}
