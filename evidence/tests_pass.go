package evidence

import (
	"context"
	"io"
	"slices"

	"omk-ci/evidence/protect"
	"omk-ci/evidence/record"
	"omk-ci/evidence/testrunner"
)

func testsPass() kind {
	return kind{name: TestsPass, required: []string{"command"}, optional: []string{"timeout", "report", "min_tests"}, readsTree: true, check: checkTestsPass}
}

func checkTestsPass(ctx context.Context, g Gate, s Subject) (record.Outcome, error) {
	plan := g.recognise(s)
	plan.Certain, plan.Indirect = true, plan.Indirect || !plan.Certain
	return g.checkTests(ctx, s, plan)
}

// checkTests runs the base only for a change that would otherwise pass, unless it warms the caches:
// then it goes first, so that gates which start together do not each compile everything.
func (g Gate) checkTests(ctx context.Context, s Subject, plan testrunner.Plan) (record.Outcome, error) {
	baseline := func(round int) (testRun, error) {
		return s.Baselines.get(ctx, g.baselineKey(s.Base, round), func() (testRun, error) {
			return g.runTests(ctx, s.Base, plan, io.Discard)
		})
	}
	if s.Base.Warms && plan.FillsBuildCache() && s.Base.ID != s.Change.ID {
		_, _ = baseline(firstRun) // an error is not remembered, and comes again if it matters
	}
	after, err := g.runTests(ctx, s.Change, plan, s.Log)
	// Only through settings can a change keep a runner from starting, so other changes are spared a run of the base.
	unwatched := after.outcome.ExitCodeOnly && !slices.ContainsFunc(record.Paths(s.Changes), protect.MayBeSettings)
	if err != nil || !after.outcome.Passed || unwatched || s.Base.Open == nil {
		return after.outcome, err
	}
	s.Baselines.remember(g.baselineKey(s.Change, firstRun), after)
	before, err := baseline(firstRun)
	if err != nil {
		return record.Outcome{}, err
	}
	outcome := after.outcome
	outcome.RedBefore = !before.outcome.Passed
	// Some packages opt out by exiting early. That is the base's choice to make, not the change's.
	cut := slices.DeleteFunc(slices.Clone(after.report.Cut), func(unit string) bool { return slices.Contains(before.report.Cut, unit) })
	if len(cut) > 0 {
		return failed(outcome, "%s exited before the end of the tests", firstFew(cut)), nil
	}
	gone := vanished(s, ran(before.report), after.report)
	if len(gone) > 0 {
		again, err := baseline(secondRun)
		if err != nil {
			return record.Outcome{}, err
		}
		gone = vanished(s, stable(before.report, again.report), after.report)
	}
	if len(gone) > 0 {
		return failed(outcome, "%s ran before the change but not after it: %s", count(len(gone), "test"), firstFew(fullNames(gone))), nil
	}
	return outcome, nil
}

// failed turns an outcome red, and keeps what it knows about the tests.
func failed(outcome record.Outcome, format string, args ...any) record.Outcome {
	red := record.Failf(format, args...)
	outcome.Passed, outcome.Class, outcome.Detail = false, red.Class, red.Detail
	return outcome
}
