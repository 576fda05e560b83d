package judge

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"omk-ci/evidence"
	"omk-ci/evidence/glob"
	"omk-ci/evidence/record"
	"omk-ci/runner/workspace"
)

// result runs one gate with all its options. An identical check that has passed is not run again.
func (h *hearing) result(ctx context.Context, gate evidence.Gate, logName string) (record.GateResult, error) {
	reusable := gate.RunsCommand() && gate.Repeat <= 1
	key := strings.Join(append([]string{gate.Key(), h.Tree, h.Base.Tree, fmt.Sprint(h.oldTests, h.testedBy(gate), h.final && h.pool.Job.NewProject)}, h.excused...), "\x00")
	if known, ok := h.passes.Load(key); ok {
		return known.(record.GateResult), nil
	}
	started, log := time.Now(), h.pool.Log.StoreOutput(logName)
	outcome, err := h.check(ctx, gate, log)
	if failed, causeLog, ok := asOutcome(err); ok {
		outcome, err = failed, nil
		fmt.Fprint(log, h.pool.Log.Tail(causeLog))
	}
	if err == nil && !outcome.Passed {
		outcome.Class = cmp.Or(outcome.Class, record.ClassGate)
		fmt.Fprintln(log, strings.Join(append([]string{"omk-ci: " + outcome.Detail}, outcome.Findings...), "\n- "))
	}
	result := record.GateResult{
		Type: gate.Type, Label: gate.Label(), Outcome: outcome, Hidden: len(gate.Hidden) > 0,
		Seconds: time.Since(started).Round(time.Millisecond).Seconds(), Log: log.Close(),
	}
	switch {
	case err == nil && outcome.Passed && reusable:
		h.passes.Store(key, result)
	case !outcome.Passed && gate.RunsCommand() && h.pool.Sandbox.Enforced():
		result.Detail = workspace.WithHint(result.Detail, h.pool.Log.Tail(result.Log))
	}
	return result, err
}

func (h *hearing) check(ctx context.Context, gate evidence.Gate, log io.Writer) (outcome record.Outcome, err error) {
	subject := h.subject(gate, h.change, log)
	if subject.Earlier, err = h.earlierSides(ctx, gate); err != nil {
		return outcome, err
	}
	for round := 1; round <= max(gate.Repeat, 1); round++ {
		if outcome, err = gate.Check(ctx, subject); err != nil || !outcome.Passed {
			if gate.Repeat > 1 {
				outcome.Detail = fmt.Sprintf("run %d of %d: %s", round, gate.Repeat, outcome.Detail)
			}
			if err == nil && outcome.LostTests > 0 {
				return h.classifyLoss(ctx, gate, outcome, log)
			}
			return outcome, err
		}
	}
	if gate.RunsCommand() {
		if outcome, err = h.withOldTests(ctx, gate, outcome, log); err != nil || !outcome.Passed {
			return outcome, err
		}
		if outcome, err = h.withoutMeddling(ctx, gate, outcome); err != nil || !outcome.Passed {
			return outcome, err
		}
		if outcome, err = h.needsTheWork(ctx, gate, outcome); err != nil || !outcome.Passed {
			return outcome, err
		}
	}
	if gate.FailsFirst {
		return h.failsFirst(ctx, gate, outcome, log)
	}
	return outcome, nil
}

// RedOnBase reports whether any of the gates fails on the base as it is.
func (j *Judge) RedOnBase(ctx context.Context, gates []evidence.Gate) (bool, error) {
	h := &hearing{Judge: j, Base: j.pool.Base}
	for _, gate := range gates {
		if !gate.ReadsTree() {
			continue
		}
		if outcome, err := gate.Probe(ctx, h.subject(gate, h.Base, io.Discard)); err != nil || !outcome.Passed {
			return err == nil, err
		}
	}
	return false, nil
}

func (h *hearing) subject(gate evidence.Gate, version workspace.Version, log io.Writer) evidence.Subject {
	return evidence.Subject{
		Change: h.pool.Side(version, h.Base, gate.Hidden), Base: h.pool.Side(h.Base, h.Base, gate.Hidden),
		Changes: h.changes, Summary: h.Summary, Baselines: &h.baselines, Log: log, LocksAreLitter: h.locksAreLitter,
		Waived: func(path string) bool { return glob.Match(h.excused, path) },
		Ask:    func(ctx context.Context, question string) (string, error) { return h.Ask(ctx, question, version) },
	}
}
