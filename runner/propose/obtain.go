package propose

import (
	"context"
	"fmt"
	"path/filepath"

	"omk-ci/evidence/record"
	"omk-ci/runner/history"
	"omk-ci/runner/job"
	"omk-ci/runner/line"
	"omk-ci/runner/sandbox"
	"omk-ci/runner/worktree"
)

// obtainResult makes the run's commits again from its stored changes, if the clone lacks them. So a job
// that may push needs only the archive of the job that ran the workers.
func obtainResult(ctx context.Context, run *history.Run, source *worktree.Source) error {
	if commit, err := source.Resolve(ctx, run.Commit); err == nil && commit == run.Commit {
		return nil
	}
	if _, err := source.Resolve(ctx, run.Run.Origin()); err != nil {
		return record.Preflightf("this clone lacks the run's base %s: fetch it first", run.Run.Origin())
	}
	if err := rebuild(ctx, run, source); err != nil {
		return record.Preflightf("the result of run %s cannot be made again from its record: %v", run.Run.ID, err)
	}
	return nil
}

func rebuild(ctx context.Context, run *history.Run, source *worktree.Source) error {
	stored, err := job.Open(run.Files(), run.Record)
	if err != nil {
		return err
	}
	scratch, err := history.MakeScratch()
	if err != nil {
		return err
	}
	defer sandbox.RemoveAll(scratch) //nolint:errcheck // the commits are in the clone by then
	repo, err := worktree.Create(ctx, worktree.Options{Dir: filepath.Join(scratch, "repo"), Source: source, Base: run.Run.Origin()})
	if err != nil {
		return err
	}
	defer repo.Close()
	merged, err := line.Rebuild(ctx, repo, stored, run.Record, run.Files())
	if err != nil {
		return err
	}
	if merged.Tip().Commit != run.Commit {
		return fmt.Errorf("its changes do not lead to commit %s", run.Commit)
	}
	// Not the branch that the record names: an archive could name any.
	return repo.Publish(ctx, run.Commit, "omk/"+run.Run.ID+"/result")
}
