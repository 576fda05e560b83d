package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"omk-ci/evidence/record"
	"omk-ci/reporters"
	"omk-ci/runner/job"
)

// finish ends every run: branch, last event, reports, archive. stopped is the first cause of a red verdict.
func (r *run) finish(ctx context.Context, stopped error) Result {
	cancelled := stopped != nil && ctx.Err() != nil || errors.Is(stopped, errCancelWord)
	ctx = context.WithoutCancel(ctx)
	r.noteCheckout(stopped)
	last := r.lastEvent(ctx, stopped, cancelled)
	r.log.Append(last)
	if err := r.store(); err != nil {
		r.endUnstored(ctx, last.End, err)
	}
	_ = r.log.Close() // store has seen every write that failed
	return Result{Record: r.log.Record(), Dir: r.log.Dir(), Job: r.job}
}

// store writes the archive last, so a run that has one has everything.
func (r *run) store() error {
	if err := cmp.Or(r.log.Err(), reporters.WriteFolder(r.log.Dir(), r.log.Record())); err != nil {
		return err
	}
	return r.writeArchive(r.log.Record())
}

// endUnstored replaces the ending, for a verdict that nobody can prove again is not a pass, and not a known
// failure either. The disk may be full, so what tells of the old verdict goes first, and the rest as far as it can.
func (r *run) endUnstored(ctx context.Context, was *record.RunEnd, cause error) {
	reporters.RemoveAll(r.log.Dir())
	end := &record.RunEnd{Verdict: record.VerdictError, Commit: was.Commit, Unstored: true}
	if branch, partial := was.Branch, branchPrefix(r.info.ID)+"partial"; strings.HasPrefix(branch, partial) {
		end.Branch = branch
	} else if branch != "" {
		if r.Resume != "" { // someone may have worked on the earlier one
			partial = r.sparePartial(end.Commit)
		}
		// The commits are there already, but even a name may find no room.
		if r.source.SetBranch(ctx, partial, end.Commit) == nil {
			end.Branch = partial
		}
		_ = r.source.DeleteBranch(ctx, branch)
	}
	first, _, _ := strings.Cut(cause.Error(), "\n")
	last := record.Event{
		Type: record.RunEnded, Time: time.Now().UTC(), End: end,
		Failure: record.Failuref(record.ClassInternal, "the run could not be stored: %s", first),
	}
	if r.log.Withdraw() == nil {
		r.log.Append(last)
	}
	_ = r.log.Record().Add(last) // the result says so even if the log could not
	_ = reporters.WriteFolder(r.log.Dir(), r.log.Record())
}

func (r *run) lastEvent(ctx context.Context, stopped error, cancelled bool) record.Event {
	if stopped == nil {
		stopped = r.log.Err()
	}
	end := &record.RunEnd{Verdict: record.VerdictPass}
	if pack, err := r.basePack(); err == nil {
		end.BasePack = pack
	} else if stopped == nil {
		stopped = fmt.Errorf("pack the base for the archive: %w", err)
	}
	if err := r.publish(ctx, end, stopped == nil); err != nil {
		stopped, cancelled = fmt.Errorf("write the branch: %w", err), false
	}
	last := record.Event{Type: record.RunEnded, End: end}
	switch {
	case cancelled:
		end.Verdict = record.VerdictCancelled
	case stopped != nil:
		last.Failure = record.Classify(stopped)
		end.Verdict = last.Failure.Class.Verdict()
	}
	return last
}

// publish puts what passed on a branch of the user's repository.
func (r *run) publish(ctx context.Context, end *record.RunEnd, passed bool) (err error) {
	if r.job != nil && r.job.Kind == job.Verify {
		end.Commit = r.proposal.Commit
		return nil
	}
	if r.line == nil || r.PlanOnly || !passed && r.line.Tip() == r.base {
		return nil
	}
	if end.Commit = r.line.Tip().Commit; r.Detached {
		return nil
	}
	branch, stale := branchPrefix(r.info.ID)+"partial", branchPrefix(r.info.ID)+"result"
	if passed {
		branch, stale = stale, branch
	}
	// An earlier part of the run may have left either branch. One that someone has worked on stays as it is.
	var earlier map[string]string
	if r.Resume != "" {
		if earlier, err = r.source.Branches(ctx, branchPrefix(r.info.ID)); err != nil {
			return err
		}
	}
	switch tip := earlier[branch]; {
	case tip == end.Commit:
	case tip != "" && !r.landed(tip):
		err = fmt.Errorf("%s holds commits that this run did not make: rename it with git branch -m, then resume", branch)
	default:
		err = r.repo.Publish(ctx, end.Commit, branch)
	}
	if err != nil && !passed && earlier[branch] != "" { // it is checked out, or someone's own by now
		branch = r.sparePartial(end.Commit)
		err = r.repo.Publish(ctx, end.Commit, branch)
	}
	if err != nil {
		return err
	}
	if end.Branch = branch; r.landed(earlier[stale]) {
		_ = r.source.DeleteBranch(ctx, stale) // it may be checked out
	}
	return nil
}

func (r *run) sparePartial(commit string) string {
	return fmt.Sprintf("%spartial-%.7s", branchPrefix(r.info.ID), commit)
}

func (r *run) landed(commit string) bool {
	return slices.ContainsFunc(r.log.Record().Merges, func(landing record.Landing) bool { return landing.Commit == commit })
}

// failEarly ends a run that failed before it had a folder. It gets one if there is a repository to keep it in.
func (r *run) failEarly(ctx context.Context, failure *record.Failure) Result {
	if r.info.Archive == record.ArchiveFull {
		r.info.Archive = record.ArchiveThin // there is no base
	}
	r.basePack = r.startBasePack(ctx)
	started := record.Event{Type: record.RunStarted, Run: &r.info, Time: time.Now().UTC()}
	if r.source != nil && r.Resume == "" && r.openLog(ctx) == nil {
		r.log.Append(started)
		return r.finish(ctx, failure)
	}
	rec := &record.Record{}
	ended := record.Event{Type: record.RunEnded, End: &record.RunEnd{Verdict: failure.Class.Verdict()}, Failure: failure, Time: started.Time}
	_ = errors.Join(rec.Add(started), rec.Add(ended)) // these two always fit
	return Result{Record: rec}
}
