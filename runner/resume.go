package runner

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"omk-ci/evidence/record"
	"omk-ci/runner/job"
	"omk-ci/runner/line"
	"omk-ci/runner/sandbox"
)

// resume picks a run up from its folder: the job as it was stored, and the line as its events tell it.
func (r *run) resume(ctx context.Context) error {
	rec, err := record.Load(r.Resume)
	if err != nil {
		return fmt.Errorf("resume %s: %w", r.Resume, err)
	}
	files := os.DirFS(r.Resume)
	if r.job, err = job.Open(files, rec.Run); err != nil {
		return err
	}
	if r.job.Kind == job.Verify {
		return fmt.Errorf("run %s had no tasks to go on with: run `omk-ci verify` again", rec.Run.ID)
	}
	r.info = rec.Run
	r.info.Version, r.info.Jobs, r.info.Archive = r.Version, r.Jobs, r.Archive
	if err := r.job.Reattach(r.Request, r.source.Top); err != nil {
		return err
	}
	if _, err := r.source.Resolve(ctx, r.info.Origin()); err != nil {
		return record.Failuref(record.ClassPreflight, "this repository lacks the run's base %s: fetch it first", r.info.Origin())
	}
	if err := r.openRepo(ctx, r.info.Origin()); err != nil {
		return err
	}
	if r.line, err = line.Rebuild(ctx, r.repo, r.job, rec, files); err != nil {
		return fmt.Errorf("run %s is damaged: %v", r.info.ID, err) //nolint:errorlint // bad input, whatever class git gave it
	}
	r.base.Commit, r.base.Tree = r.info.Base, r.info.BaseTree
	killed, _ := record.OwnerOf(r.Resume)
	if err := r.claim(r.Resume); err != nil {
		return err
	}
	RemoveScratch(killed)
	if r.log.Record().Verdict == record.VerdictPass {
		return nil // only its reports may be missing
	}
	r.describe()
	if r.info.Spec, err = r.job.Save(r.log); err != nil {
		return err
	}
	r.log.Append(record.Event{Type: record.RunResumed, Run: &r.info})
	return nil
}

// RemoveScratch deletes the private folder that a killed run left, if it is still there.
func RemoveScratch(owner record.Owner) {
	if filepath.IsAbs(owner.Scratch) && strings.HasPrefix(filepath.Base(owner.Scratch), ScratchPrefix) {
		_ = sandbox.RemoveAll(owner.Scratch) // the system's own tidying gets what is left
	}
}
