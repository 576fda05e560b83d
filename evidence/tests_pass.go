package evidence

import (
	"context"
	"slices"

	"omk-ci/evidence/protect"
	"omk-ci/evidence/record"
	"omk-ci/evidence/testrunner"
)

func testsPass() kind {
	return kind{name: TestsPass, required: []string{"command"}, optional: []string{"timeout", "report", "min_tests"}, readsTree: true, check: checkTestsPass}
}

func checkTestsPass(ctx context.Context, g Gate, s Subject) (record.Outcome, error) {
	return g.checkTests(ctx, s, g.testPlan(s))
}

// testPlan also reads the base, so that a change cannot free the command from running tests.
func (g Gate) testPlan(s Subject) testrunner.Plan {
	plan := testrunner.Recognise(g.Command, s.Change.Files)
	if plan.Indirect && !plan.Certain && s.Base.Files != nil {
		plan.Certain = testrunner.Recognise(g.Command, s.Base.Files).Certain
	}
	if g.Type == TestsPass {
		plan.Certain, plan.Indirect = true, plan.Indirect || !plan.Certain
	}
	return plan
}

// checkTests runs the base only for a change that would otherwise pass, unless it warms the caches:
// then it goes first, so that gates which start together do not each compile everything.
func (g Gate) checkTests(ctx context.Context, s Subject, plan testrunner.Plan) (record.Outcome, error) {
	if s.Base.Warms && plan.FillsBuildCache() && s.Base.ID != s.Change.ID {
		_, _ = g.baseline(ctx, s, s.Base, plan, firstRun) // an error is not remembered, and comes again if it matters
	}
	after, err := g.runTests(ctx, s.Change, plan, s.Log)
	if err != nil || s.Base.Open == nil {
		return after.outcome, err
	}
	s.Baselines.remember(g.baselineKey(s.Change, firstRun), after)
	// Only through settings can a change keep a runner from starting, so other changes are spared a run of the base.
	if !after.outcome.Passed || after.outcome.ExitCodeOnly && !slices.ContainsFunc(record.Paths(s.Changes), protect.MayBeSettings) {
		return after.outcome, nil
	}
	before, err := g.baseline(ctx, s, s.Base, plan, firstRun)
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
	gone, err := g.lostTests(ctx, s, plan, before.report, after.report)
	if err == nil && len(gone) > 0 {
		outcome.LostTests = len(gone)
		return failed(outcome, "%s ran before the change but not after it: %s", count(len(gone), "test"), firstFew(fullNames(gone))), nil
	}
	return outcome, err
}

// failed turns an outcome red, and keeps what it knows about the tests.
func failed(outcome record.Outcome, format string, args ...any) record.Outcome {
	red := record.Failf(format, args...)
	outcome.Passed, outcome.Class, outcome.Detail = false, red.Class, red.Detail
	return outcome
}
