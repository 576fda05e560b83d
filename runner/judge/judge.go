// Package judge holds one change against its gates. Run, verify, replay and batch all decide through it.
//
// It looks only at trees: what a worker said, and how it ended, is the caller's to weigh.
package judge

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/sourcegraph/conc/iter"

	"omk-ci/evidence"
	"omk-ci/evidence/protect"
	"omk-ci/evidence/record"
	"omk-ci/runner/workspace"
)

// Judge serves one run.
type Judge struct {
	pool      *workspace.Pool
	rules     protect.Rules
	memo      protect.Memo
	baselines evidence.Baselines
	passes    sync.Map // what was judged → its record.GateResult
}

// New returns a judge for the pool's job, whose tasks must be known by now.
func New(pool *workspace.Pool) *Judge { return &Judge{pool: pool, rules: pool.Job.Rules()} }

// Case is a change to judge.
type Case struct {
	Base        workspace.Version
	Tree        string
	Gates       []evidence.Gate
	NeedsChange bool
	Summary     string
	Jobs        int    // how many gates may run at once; 0 is 1
	LogPrefix   string // in the run folder
	// Ask puts a review gate's question to a reviewer, who sees the change.
	Ask func(ctx context.Context, question string, change workspace.Version) (string, error)

	mayChange []string // waives protection
	excused   []string // tests that need not run any more, as well as those of mayChange
	guarded   string   // the tree that protection compares with, if not the base's
	earlier   []string // tips of the run whose tests decide too
	tested    []tested // trees of the run whose tests must still run

	final          bool // it is the merged result
	locksAreLitter bool // nobody asked for a new lock file
}

// Ruling is what the gates made of a case.
type Ruling struct {
	Gates       []record.GateResult
	EditedTests []string
	Failure     *record.Failure // the first; nil on a pass
	Hidden      bool            // the failure is a hidden gate's, so no worker may hear more of it
	Retry       string          // the tree that another attempt starts from
	Undone      []string        // what Retry takes back
}

// hearing is a case with all that its gates share.
type hearing struct {
	*Judge
	Case
	change   workspace.Version
	changes  []record.Change
	report   protect.Report
	oldTests []workspace.Version // the change with the old tests, where that is another tree
}

// Rule judges the case. An error means that no ruling could be made.
func (j *Judge) Rule(ctx context.Context, c Case) (Ruling, error) {
	h := &hearing{Judge: j, Case: c}
	if err := h.prepare(ctx); err != nil {
		return Ruling{}, err
	}
	ruling := Ruling{EditedTests: h.report.EditedTests, Retry: c.Tree}
	switch {
	case len(h.report.Violations) > 0:
		return h.refuse(ctx, ruling)
	case c.NeedsChange && !evidence.HasWork(h.changes, c.locksAreLitter):
		h.Gates = []evidence.Gate{{Type: evidence.DiffNonempty}}
	}
	paths := record.Paths(h.changes)
	h.Gates = slices.DeleteFunc(slices.Clone(h.Gates), func(g evidence.Gate) bool { return !g.AppliesTo(paths) })
	// A reviewer can only veto, so none is paid for a change that has already failed.
	reviews := slices.DeleteFunc(slices.Clone(h.Gates), func(g evidence.Gate) bool { return g.Type != evidence.Review })
	checks := slices.DeleteFunc(slices.Clone(h.Gates), func(g evidence.Gate) bool { return g.Type == evidence.Review })
	err := h.hear(ctx, &ruling, checks, max(c.Jobs, 1))
	if err == nil && ruling.Failure == nil {
		err = h.hear(ctx, &ruling, reviews, 1)
	}
	lostTests := slices.ContainsFunc(ruling.Gates, func(result record.GateResult) bool { return result.LostTests > 0 })
	if len(h.oldTests) > 0 && ruling.Failure != nil && (ruling.Failure.Class == record.ClassProtected || lostTests) {
		ruling.Retry, ruling.Undone = h.oldTests[0].Tree, h.report.EditedTests
	}
	return ruling, err
}

func (h *hearing) hear(ctx context.Context, ruling *Ruling, gates []evidence.Gate, jobs int) error {
	results, errs := make([]record.GateResult, len(gates)), make([]error, len(gates))
	iter.Iterator[evidence.Gate]{MaxGoroutines: jobs}.ForEachIdx(gates, func(i int, gate *evidence.Gate) {
		if errs[i] = ctx.Err(); errs[i] == nil {
			results[i], errs[i] = h.result(ctx, *gate, fmt.Sprintf("%sgate-%d.log", h.LogPrefix, len(ruling.Gates)+i+1))
		}
	})
	for i, result := range results {
		if errs[i] != nil {
			return errs[i]
		}
		ruling.add(result)
	}
	return nil
}

func (r *Ruling) add(result record.GateResult) {
	r.Gates = append(r.Gates, result)
	if !result.Passed && r.Failure == nil {
		r.Failure = &record.Failure{Class: result.Class, Cause: result.Detail, Gate: result.Label, Log: result.Log}
		r.Hidden = result.Hidden
	}
}

// asOutcome takes an error that is the change's own doing, such as a broken manifest, for a failed gate.
func asOutcome(err error) (outcome record.Outcome, log string, ok bool) {
	failure, ok := errors.AsType[*record.Failure](err)
	if !ok || failure.Class.Verdict() != record.VerdictFail || failure.Class == record.ClassBudget {
		return record.Outcome{}, "", false
	}
	return record.Failf("%s", failure.Cause), failure.Log, true
}
