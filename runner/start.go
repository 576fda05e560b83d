package runner

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"time"

	"omk-ci/evidence/record"
	"omk-ci/reporters/github"
	"omk-ci/runner/history"
	"omk-ci/runner/job"
	"omk-ci/runner/line"
	"omk-ci/runner/sandbox"
	"omk-ci/runner/worktree"
)

// start gets as far as the first event. An error with no class is bad input, and leaves nothing behind.
func (r *run) start(ctx context.Context) (err error) {
	r.info = record.RunInfo{Format: record.Format, Version: r.Version, Name: "omk", BaseName: r.Base, Sandboxed: r.Sandbox.IsEnforced(), Jobs: r.Jobs, Archive: r.Archive}
	if r.info.ID, err = chooseID(r.RunID); err != nil {
		return err
	}
	if err := r.settleIn(ctx); err != nil {
		return err
	}
	if r.Resume != "" {
		return r.resume(ctx)
	}
	if err := r.loadJob(ctx); err != nil {
		return err
	}
	if err := r.openLog(ctx); err != nil {
		return err
	}
	err = r.settleBase(ctx)
	if err == nil {
		err = r.job.RequireStorableList(r.repo.Files(r.base.Tree), r.redactor)
	}
	if err == nil {
		r.info.Spec, err = r.job.Save(r.log, r.redactor)
	}
	r.describe()
	r.log.Append(record.Event{Type: record.RunStarted, Run: &r.info})
	if len(r.storedTokens) > 0 {
		r.log.Note("The checkout keeps a token in git's settings: give actions/checkout persist-credentials: false.")
	}
	r.noteWarnings()
	if err != nil {
		return record.Classify(err)
	}
	r.line = line.New(r.repo, r.job, r.base)
	return nil
}

// settleIn finds the user's repository, and makes the run's private folder.
func (r *run) settleIn(ctx context.Context) (err error) {
	if r.source, err = worktree.Find(ctx, r.Dir); err != nil {
		return err
	}
	if github.InActions() {
		r.storedTokens = r.source.StoredTokens(ctx)
	}
	if r.scratch, err = history.MakeScratch(); err == nil {
		r.later(func() error { return sandbox.RemoveAll(r.scratch) })
	}
	return err
}

func (r *run) loadJob(ctx context.Context) (err error) {
	if err := r.chooseBase(ctx); err != nil {
		return record.Classify(err)
	}
	if r.Job != nil {
		r.job, err = r.Job.Clone()
		return err
	}
	if r.job, err = job.Load(r.Request, job.Project{Top: r.source.Top, Base: r.repo.Files(r.base.Tree)}); err != nil {
		return err
	}
	return r.job.RequireWork()
}

func (r *run) openRepo(ctx context.Context, origin string) (err error) {
	r.repo, err = worktree.Create(ctx, worktree.Options{
		Dir: filepath.Join(r.scratch, "repo"), Source: r.source, Base: origin, Sealed: r.Detached,
	})
	if err != nil {
		return err
	}
	r.later(r.repo.Close)
	r.origin.Commit = origin
	r.origin.Tree, err = r.repo.TreeOf(ctx, origin)
	r.base = r.origin
	return err
}

// describe fills in what the job and the base say about the run.
func (r *run) describe() {
	r.info.Name, r.info.Goal, r.info.Prices = r.job.Spec.Name, r.job.Spec.Goal, r.job.Spec.Prices
	r.info.Verify, r.info.Modes = r.job.Kind == job.Verify, r.job.GoalModes()
	r.info.Base, r.info.BaseTree = r.base.Commit, r.base.Tree
	for _, config := range r.job.Agents() {
		r.info.Model = cmp.Or(r.info.Model, config.Model)
	}
	r.info.Scripted = r.job.ModelScript != "" && r.info.Model != ""
}

// settleBase checks the checkout, and commits what the base needs beyond its origin.
func (r *run) settleBase(ctx context.Context) error {
	tree := r.base.Tree
	r.base = r.origin
	if err := r.requireClean(ctx); err != nil {
		return err
	}
	tree, err := r.addHiddenFiles(ctx, tree)
	if err != nil || tree == r.origin.Tree {
		return err
	}
	overlay := &record.Overlay{Parent: r.origin.Commit, When: now()}
	var changes []record.Change
	if overlay.Patch, changes, err = r.keeper.Keep(ctx, r.origin.Tree, tree, "workers/base.patch"); err != nil {
		return record.Preflightf("among the uncommitted files, %v: ignore or remove it", err)
	}
	overlay.Added = record.Paths(slices.DeleteFunc(changes, func(change record.Change) bool { return change.Kind != record.Added }))
	commit, err := r.repo.Commit(ctx, tree, overlay.Parent, line.OverlayMessage, overlay.When)
	if err == nil {
		r.base.Commit, r.base.Tree, r.info.Overlay = commit, tree, overlay
	}
	return err
}

func (r *run) requireClean(ctx context.Context) error {
	if r.Dirty || r.Base != "" || r.PlanOnly || r.job.Kind == job.Verify {
		return nil
	}
	dirty, err := r.source.Dirty(ctx)
	inputs := r.job.Inputs()
	dirty = slices.DeleteFunc(dirty, func(path string) bool { return slices.Contains(inputs, path) })
	if len(dirty) > 0 {
		return record.Preflightf(
			"%q has uncommitted changes (%d in all): commit them, include them with --dirty, or leave them out with --base HEAD", dirty[0], len(dirty))
	}
	return err
}

// now is a commit's time: whole seconds, so that the record holds all of it.
func now() time.Time { return time.Now().UTC().Truncate(time.Second) }

func (r *run) noteWarnings() {
	for _, warning := range r.job.Warnings {
		r.log.Note("%s", warning)
	}
	r.job.Warnings = nil
}
