package runner

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"omk-ci/evidence/archive"
	"omk-ci/evidence/record"
	"omk-ci/runner/history"
	"omk-ci/runner/job"
	"omk-ci/runner/line"
	"omk-ci/runner/sandbox"
)

// resume picks a run up from its folder: the job as it was stored, and the line as its events tell it.
func (r *run) resume(ctx context.Context) (err error) {
	if r.Resume, err = history.Resumable(r.Resume); err != nil {
		return err
	}
	rec, err := record.Load(r.Resume)
	if err != nil {
		return fmt.Errorf("resume %s: %w", r.Resume, err)
	}
	files := os.DirFS(r.Resume)
	if err := archive.CheckFolder(files, rec); err != nil {
		return fmt.Errorf("run %s is damaged: %w. If it has an archive, move that out, remove the run's folder and resume the archive", rec.Run.ID, err)
	}
	if r.job, err = job.Open(files, rec); err != nil {
		return err
	}
	if r.job.Kind == job.Verify {
		return fmt.Errorf("run %s had no tasks to go on with: run `omk-ci verify` again", rec.Run.ID)
	}
	r.info = rec.Run
	r.info.Version, r.info.Jobs, r.info.Archive, r.info.Sandboxed = r.Version, r.Jobs, r.Archive, r.Sandbox.IsEnforced()
	spent := rec.Failure != nil && rec.Failure.Class == record.ClassBudget
	if err := r.job.Resume(r.Request, r.source.Top, spent); err != nil {
		return err
	}
	if _, err := r.source.Resolve(ctx, r.info.Origin()); err != nil {
		return record.Preflightf("this repository lacks the run's base %s: fetch it first", r.info.Origin())
	}
	if err := r.openRepo(ctx, r.info.Origin()); err != nil {
		return err
	}
	if r.line, err = line.Rebuild(ctx, r.repo, r.job, rec, files); err != nil {
		return cmp.Or(sandbox.RequireRoom(r.scratch), fmt.Errorf("run %s is damaged: %v", r.info.ID, err)) //nolint:errorlint // bad input, whatever class git gave it
	}
	r.base.Commit, r.base.Tree = r.info.Base, r.info.BaseTree
	killed, _ := record.OwnerOf(r.Resume)
	if err := r.claim(r.Resume); err != nil {
		return err
	}
	history.RemoveScratch(killed)
	if r.log.Record().Verdict == record.VerdictPass && r.isWhole(ctx) {
		return nil
	}
	if r.log.Record().Digest != rec.Digest {
		return fmt.Errorf("run %s went on meanwhile: resume it again", r.info.ID)
	}
	if err := os.RemoveAll(filepath.Join(r.Resume, record.ArchiveFile)); err != nil { // it tells of an earlier ending
		return err
	}
	r.describe()
	if r.info.Spec, err = r.job.Save(r.log, r.redactor); err != nil {
		return err
	}
	r.log.Append(record.Event{Type: record.RunResumed, Run: &r.info})
	return nil
}

// isWhole reports whether a run that passed has its branch and archive here, which a kill or a move can cost it.
func (r *run) isWhole(ctx context.Context) bool {
	state := r.log.Record().State(r.Resume)
	if _, err := os.Stat(cmp.Or(state.Archive, filepath.Join(r.Resume, record.StateFile))); err != nil {
		return false
	}
	branches, err := r.source.Branches(ctx, branchPrefix(r.info.ID))
	return r.Detached || err == nil && branches[state.Branch] != ""
}
