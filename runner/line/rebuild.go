package line

import (
	"context"
	"fmt"
	"io/fs"

	"omk-ci/evidence/record"
	"omk-ci/runner/job"
	"omk-ci/runner/workspace"
	"omk-ci/runner/worktree"
)

// OverlayMessage is that of the commit in which omk-ci adds uncommitted or hidden files to the base.
const OverlayMessage = "Add the files that the run started with"

// Rebuild makes a run's base and merged line again in a repository that has its origin.
// files is the run folder. It fails if any tree or commit comes out other than recorded.
func Rebuild(ctx context.Context, repo *worktree.Repo, j *job.Job, rec *record.Record, files fs.FS) (*Line, error) {
	base, err := rebuildBase(ctx, repo, rec.Run, files)
	if err != nil {
		return nil, err
	}
	if err := j.RestoreList(repo.Files(base.Tree)); err != nil {
		return nil, err
	}
	line := New(repo, j, base)
	for _, landing := range rec.Merges {
		attempt := rec.Task(landing.Task).Attempts[landing.Attempt-1]
		from, err := repo.TreeOf(ctx, attempt.Start.Commit)
		if err != nil {
			return nil, err
		}
		if err := Restore(ctx, repo, files, from, attempt.Work.Patch, attempt.Work.Tree); err != nil {
			return nil, err
		}
		change := Change{Task: landing.Task, From: from, Tree: attempt.Work.Tree, Message: landing.Message, When: landing.When}
		if _, err := line.Land(ctx, change, func(record.Merge) {}); err != nil {
			return nil, err
		}
		if line.tip != (workspace.Version{Commit: landing.Commit, Tree: landing.Tree}) {
			return nil, fmt.Errorf("the change of task %s does not merge to the recorded commit", landing.Task)
		}
	}
	return line, nil
}

func rebuildBase(ctx context.Context, repo *worktree.Repo, run record.RunInfo, files fs.FS) (base workspace.Version, err error) {
	base.Commit = run.Origin()
	if base.Tree, err = repo.TreeOf(ctx, base.Commit); err != nil {
		return base, err
	}
	if overlay := run.Overlay; overlay != nil {
		if err := Restore(ctx, repo, files, base.Tree, overlay.Patch, run.BaseTree); err != nil {
			return base, err
		}
		base.Tree = run.BaseTree
		if base.Commit, err = repo.Commit(ctx, base.Tree, overlay.Parent, OverlayMessage, overlay.When); err != nil {
			return base, err
		}
	}
	if base != (workspace.Version{Commit: run.Base, Tree: run.BaseTree}) {
		return base, fmt.Errorf("the base is not the recorded commit %s", run.Base)
	}
	return base, nil
}

// Restore applies a stored patch, which may be none, and checks that it gives the recorded tree.
func Restore(ctx context.Context, repo *worktree.Repo, files fs.FS, from, patch, want string) error {
	tree := from
	if patch != "" {
		file, err := files.Open(patch)
		if err != nil {
			return err
		}
		defer file.Close()
		if tree, err = repo.ApplyPatch(ctx, from, file); err != nil {
			return fmt.Errorf("apply %s: %w", patch, err)
		}
	}
	if tree != want {
		return fmt.Errorf("the stored change %q does not give the recorded tree %s", patch, want)
	}
	return nil
}
