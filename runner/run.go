// Package runner takes one run from its spec to its verdict.
//
// Everything that happens is an event in the run's log, and one function, finish, ends every run.
package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/sourcegraph/conc/panics"

	"omk-ci/evidence/record"
	"omk-ci/evidence/redact"
	"omk-ci/runner/agent"
	"omk-ci/runner/attempt"
	"omk-ci/runner/job"
	"omk-ci/runner/judge"
	"omk-ci/runner/line"
	"omk-ci/runner/planner"
	"omk-ci/runner/prompt/mode"
	"omk-ci/runner/sandbox"
	"omk-ci/runner/workspace"
	"omk-ci/runner/worktree"
)

// Options say what to run, and how.
type Options struct {
	job.Request
	Dir     string // inside the repository
	RunID   string // made up if empty
	Base    string // HEAD if empty
	Dirty   bool
	Resume  string // the run to go on with
	Jobs    int
	Sandbox sandbox.Mode
	Archive string
	Version string

	PlanOnly bool        // stop once the tasks are known
	Job      *job.Job    // what Check gave, in place of reading the files again; the run works on a copy
	Head     string      // what verify judges; HEAD if empty
	Folder   string      // the run folder, if not the usual one
	Detached bool        // leave no branch, and show workers nothing later than the base
	Env      []string    // more variables for workers
	Crew     *agent.Crew // shared with other runs; nil for one of its own
	Watcher  Watcher
}

// Watcher follows a run.
type Watcher interface {
	Opened(dir string)
	Observe(record.Event, *record.Record)
}

// Result is how a run ended.
type Result struct {
	Record *record.Record
	Dir    string // empty if there was nowhere to keep the run
	Job    *job.Job
}

// run is the state of one run. Its fields are set in the order in which they stand.
type run struct {
	Options
	scratch      string
	source       *worktree.Source
	storedTokens []string // left in git's settings by the workflow's checkout
	repo         *worktree.Repo
	origin       workspace.Version // the user's commit that it starts from
	base         workspace.Version // the origin with any uncommitted and hidden files
	proposal     workspace.Version // what verify judges
	job          *job.Job
	redactor     *redact.Redactor
	info         record.RunInfo
	log          *record.Log
	keeper       line.Keeper
	line         *line.Line
	pool         *workspace.Pool
	starter      *attempt.Starter
	judge        *judge.Judge
	basePack     func() (*record.File, error)

	cleanups []func() error
}

// Run carries a run to its verdict. An error means that there is none: the input was bad.
// Cancelling ctx cancels the run, which still writes its reports.
func Run(ctx context.Context, options Options) (result Result, err error) {
	r := &run{Options: options}
	defer r.cleanUp()
	// A start that a signal cuts short would leave no record to resume.
	stopped := r.start(context.WithoutCancel(ctx))
	if _, classified := errors.AsType[*record.Failure](stopped); stopped != nil && !classified {
		return Result{}, stopped
	}
	if r.log == nil {
		return r.failEarly(ctx, record.Classify(stopped)), nil
	}
	if r.log.Record().Ended() { // resumed, with nothing left to do
		return Result{Record: r.log.Record(), Dir: r.log.Dir(), Job: r.job}, r.log.Close()
	}
	r.basePack = r.startBasePack(context.WithoutCancel(ctx))
	if stopped == nil {
		if recovered := panics.Try(func() { stopped = r.carryOut(ctx) }); recovered != nil {
			stopped = recovered.AsError()
		}
	}
	return r.finish(ctx, stopped), nil
}

var errCancelWord = errors.New("the goal says $cancel")

// carryOut returns the first cause of a red verdict, or nil.
func (r *run) carryOut(ctx context.Context) (stopped error) {
	if limit := time.Duration(r.job.Spec.Budget.Time); limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, limit, record.Failuref(record.ClassBudget, "the run's time budget of %s is spent", limit))
		defer cancel()
	}
	defer func() {
		if stopped != nil && ctx.Err() != nil {
			stopped = context.Cause(ctx)
		}
	}()
	if r.job.Runs(mode.Cancel) {
		return errCancelWord
	}
	if err := r.preflight(ctx); err != nil {
		return err
	}
	if r.job.Kind == job.Verify {
		return r.verify(ctx)
	}
	if err := r.plan(ctx); err != nil || r.PlanOnly {
		return err
	}
	r.judge = judge.New(r.pool)
	if err := r.runTasks(ctx); err != nil {
		return err
	}
	return r.checkAndRepair(ctx)
}

func (r *run) plan(ctx context.Context) (err error) {
	if len(r.log.Record().Tasks) > 0 {
		return nil
	}
	stored := r.info.Spec
	if r.job.NeedsPlan() {
		if err := (&planner.Planner{Starter: r.starter, Job: r.job, Jobs: r.Jobs}).Plan(ctx); err != nil {
			return err
		}
		r.noteWarnings()
		if stored, err = r.job.Save(r.log, r.redactor); err != nil {
			return err
		}
	}
	r.log.Append(record.Event{Type: record.Planned, Plan: &record.Plan{Tasks: r.job.Graph(), Spec: stored}})
	return r.log.Err()
}

func (r *run) later(cleanup func() error) { r.cleanups = append(r.cleanups, cleanup) }

// cleanUp cannot change the verdict, which is already written.
func (r *run) cleanUp() {
	for _, cleanup := range slices.Backward(r.cleanups) {
		if err := cleanup(); err != nil {
			fmt.Fprintln(os.Stderr, "omk-ci: tidying up:", err)
		}
	}
}
