package runner

import (
	"context"
	"os"
	"path/filepath"

	"omk-ci/evidence/record"
	"omk-ci/runner/job"
	"omk-ci/runner/worktree"
)

// Plan returns the job with its tasks, and runs none of them. A spec or list needs no repository, and gives
// no record. A goal needs a planner, whose run folder is kept only if it fails.
func Plan(ctx context.Context, options Options) (Result, error) {
	top, err := filepath.Abs(options.Dir)
	if err != nil {
		return Result{}, err
	}
	if source, err := worktree.Find(ctx, options.Dir); err == nil {
		top = source.Top
	}
	loaded, err := job.Load(options.Request, job.Project{Top: top, Base: os.DirFS(top)})
	switch {
	case err != nil:
		return Result{}, err
	case loaded.Kind == job.FromSpec:
		return Result{Job: loaded}, loaded.RequireWork()
	case !loaded.NeedsPlan():
		if err := loaded.RequireWork(); err != nil {
			loaded.Warnings = append(loaded.Warnings, "run would refuse this: "+err.Error())
		}
		return Result{Job: loaded}, nil
	}
	options.PlanOnly, options.Archive = true, record.ArchiveNone
	result, err := Run(ctx, options)
	if err == nil && result.Record.Verdict == record.VerdictPass {
		err = os.RemoveAll(result.Dir)
	}
	return result, err
}
