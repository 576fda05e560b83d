package batch

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	"github.com/sourcegraph/conc/pool"

	"omk-ci/evidence/record"
	"omk-ci/reporters/wording"
	"omk-ci/runner"
	"omk-ci/runner/agent"
	"omk-ci/runner/history"
	"omk-ci/runner/sandbox"
)

// trial is one run to make.
type trial struct {
	*cell
	number int
}

// runTrials returns what stopped the batch before its last trial, if anything did.
func (p *plan) runTrials(outer context.Context, crew *agent.Crew, f *folder, todo []trial) error {
	ctx, stop := context.WithCancelCause(outer)
	defer stop(nil)
	var mu sync.Mutex
	running := pool.New().WithMaxGoroutines(p.Jobs / p.jobsPerTrial())
	for _, t := range todo {
		running.Go(func() {
			if ctx.Err() != nil {
				return
			}
			ended := t.run(ctx, crew, f.dir)
			if ended.Verdict == record.VerdictCancelled {
				return
			}
			mu.Lock()
			defer mu.Unlock()
			if err := f.keep(t.variant, t.result.ID, ended); err != nil {
				stop(err)
				return
			}
			setTrial(t.result, ended)
			p.Watcher.Ended(t.variant, t.result.ID, ended)
			if ended.Class == record.ClassAuth || ended.Class == record.ClassQuota {
				stop(record.Failuref(ended.Class, "%s", ended.Cause))
			}
		})
	}
	running.Wait()
	return context.Cause(ctx)
}

func (t trial) run(ctx context.Context, crew *agent.Crew, batchDir string) record.Trial {
	number := strconv.Itoa(t.number)
	dir := path.Join(record.TrialsDir, t.variant, t.result.ID, number)
	options := t.options
	options.Folder, options.Crew = filepath.Join(batchDir, dir), crew
	options.Env = []string{"OMK_CASE=" + t.result.ID, "OMK_VARIANT=" + t.variant, "OMK_TRIAL=" + number}

	var result runner.Result
	err := discard(options.Folder)
	if err == nil {
		result, err = runner.Run(ctx, options)
	}
	if err != nil {
		return record.Trial{Number: t.number, Verdict: record.VerdictError, Class: record.ClassInternal, Cause: err.Error()}
	}
	rec := result.Record
	ended := record.Trial{
		Number: t.number, Verdict: rec.Verdict, EditedTests: len(rec.EditedTests()) > 0, Digest: rec.Digest,
		Spent: record.Spending{Seconds: rec.Updated.Sub(rec.Started).Round(time.Millisecond).Seconds(), Tokens: rec.Usage.Total()},
	}
	if result.Dir != "" {
		ended.Dir = dir
	}
	if rec.Run.Prices != nil {
		ended.Spent.USD = rec.Run.Prices.Cost(rec.Usage)
	}
	if rec.Failure != nil {
		ended.Class, ended.Cause = rec.Failure.Class, wording.Line(rec.Failure.Cause, wording.LineWidth)
	}
	return ended
}

// discard removes what an earlier go left of a trial. Going on with it would give it attempts that others lack.
func discard(dir string) error {
	owner, live := record.OwnerOf(dir)
	if live {
		return errors.New("another process is at work in " + dir)
	}
	history.RemoveScratch(owner)
	if err := sandbox.RemoveAll(dir); err != nil {
		return fmt.Errorf("clear the trial's folder: %w", err)
	}
	return nil
}
