// Package batch tries the cases of a suite many times, and decides on the figures.
//
// A trial is a whole run. Every figure is worked out from the list of trials by one function,
// so a batch gives the same result in one go, in several, or in shards.
package batch

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"omk-ci/evidence/record"
	"omk-ci/runner"
	"omk-ci/runner/agent"
	"omk-ci/runner/history"
	"omk-ci/runner/sandbox"
	"omk-ci/runner/spec"
)

// Options say which suite to run, and how.
type Options struct {
	Suite    string
	Out      string // made up if empty
	Jobs     int
	Trials   int // 0 for the suite's
	Shard    record.Shard
	Baseline string // an earlier batch's folder or results

	Agent       spec.Agent // replaces that of every spec, in a suite whose variants name none
	ModelScript string
	Sandbox     sandbox.Mode
	Archive     string
	Version     string
	Watcher     Watcher
}

// Watcher follows a batch. Calls come one at a time.
type Watcher interface {
	Began(b *record.Batch, dir string, todo int)
	Ended(variant, caseID string, trial record.Trial)
}

// Result is how a batch ended.
type Result struct {
	*record.Batch
	Dir string // empty if nothing was stored
}

// Run carries out the trials that the folder lacks. An error means that the input was bad.
// Cancelling ctx cancels the batch, which still writes its reports.
func Run(ctx context.Context, options Options) (Result, error) {
	p, err := newPlan(options)
	if err != nil {
		return Result{}, err
	}
	err = p.run(ctx)
	if _, classified := errors.AsType[*record.Failure](err); err != nil && !classified && ctx.Err() == nil {
		return Result{}, err
	}
	if err != nil {
		p.stop(ctx, err)
	}
	return Result{Batch: p.batch, Dir: p.dir}, nil
}

func (p *plan) run(ctx context.Context) error {
	if err := p.check(ctx); err != nil {
		return err
	}
	scratch, err := history.MakeScratch()
	if err != nil {
		return err
	}
	defer sandbox.RemoveAll(scratch) //nolint:errcheck // it cannot change the verdict
	secrets, tokens := p.secrets()
	crew := runner.NewCrew(p.ModelScript, secrets, agent.CacheRoot(scratch), tokens...)
	defer crew.Close()

	f, err := openFolder(cmp.Or(p.Out, defaultFolder(p.batch.Name)), scratch, p.batch)
	if err != nil {
		return err
	}
	defer f.close()
	p.dir = f.dir
	todo := p.todo()
	summarize(p.batch)
	if err := f.writeReports(p.batch); err != nil {
		return err
	}
	p.Watcher.Began(p.batch, f.dir, len(todo))
	stopped := p.checkAgents(ctx, crew, todo)
	if stopped == nil {
		stopped = p.runTrials(ctx, crew, f, todo)
	}
	summarize(p.batch)
	if decide(p.batch); stopped != nil {
		p.stop(ctx, stopped)
	}
	return f.writeReports(p.batch)
}

// stop gives the verdict of a batch that could not go on.
func (p *plan) stop(ctx context.Context, cause error) {
	if ctx.Err() != nil {
		p.batch.Verdict, p.batch.Cause = record.VerdictCancelled, "the batch was cancelled"
		return
	}
	p.batch.Verdict, p.batch.Class, p.batch.Cause = record.VerdictError, record.Classify(cause).Class, cause.Error()
}

// checkAgents finds a missing Kimi or key before any trial. MCP servers need a worktree, and wait for one.
func (p *plan) checkAgents(ctx context.Context, crew *agent.Crew, todo []trial) error {
	checked := map[*cell]bool{}
	for _, t := range todo {
		if checked[t.cell] {
			continue
		}
		checked[t.cell] = true
		for _, config := range t.options.Job.Agents() {
			config.MCP = nil
			if err := crew.CheckIn(ctx, config, nil); err != nil {
				return fmt.Errorf("case %s: %w", t.result.ID, err)
			}
		}
	}
	return nil
}
