package evidence

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"regexp"
	"slices"

	"omk-ci/evidence/plain"
	"omk-ci/evidence/protect"
	"omk-ci/evidence/protect/testfile"
	"omk-ci/evidence/record"
	"omk-ci/evidence/testreport"
	"omk-ci/evidence/testrunner"
)

// baseline runs the tests on a side, once for each round.
func (g Gate) baseline(ctx context.Context, s Subject, side Side, plan testrunner.Plan, round int) (testRun, error) {
	return s.Baselines.get(ctx, g.baselineKey(side, round), func() (testRun, error) { return g.runTests(ctx, side, plan, io.Discard) })
}

// lostTests lists the tests that ran on the base or an earlier tree, and no longer do.
func (g Gate) lostTests(ctx context.Context, s Subject, plan testrunner.Plan, before, after testreport.Report) ([]testreport.Case, error) {
	gone, err := g.lostSinceBase(ctx, s, plan, before, after)
	for _, earlier := range s.Earlier {
		if err != nil || len(gone) > 0 {
			break
		}
		gone, err = g.lostSinceEarlier(ctx, s, earlier, plan, after)
		// A tree that cannot be set up ran no tests.
		if failure, ok := errors.AsType[*record.Failure](err); ok && failure.Class == record.ClassGate {
			err = nil
		}
	}
	return gone, err
}

func (g Gate) lostSinceBase(ctx context.Context, s Subject, plan testrunner.Plan, before, after testreport.Report) ([]testreport.Case, error) {
	if len(vanished(s, ran(before), after)) == 0 {
		return nil, nil
	}
	again, err := g.baseline(ctx, s, s.Base, plan, secondRun)
	return vanished(s, stable(before, again.report), after), err
}

func (g Gate) lostSinceEarlier(ctx context.Context, s Subject, earlier Earlier, plan testrunner.Plan, after testreport.Report) ([]testreport.Case, error) {
	before, err := g.baseline(ctx, s, earlier.Side, plan, firstRun)
	if err != nil {
		return nil, err
	}
	since := s
	since.Base, since.Changes = earlier.Side, earlier.Changes
	// The run may drop a test file of its own, such as a scratch one: the second judgement still runs it.
	since.Waived = func(path string) bool {
		return s.Waived != nil && s.Waived(path) || slices.Contains(earlier.Changes, record.Change{Path: path, Kind: record.Deleted}) && testfile.Is(path)
	}
	gone, err := g.lostSinceBase(ctx, since, plan, before.report, after)
	if err == nil && slices.ContainsFunc(record.Paths(earlier.Changes), protect.MayBeSettings) {
		gone = append(gone, neverLoaded(s, before.report, after)...)
	}
	return gone, err
}

// neverLoaded lists the test files that did not load before, as when written ahead of their code, and that new settings leave out.
func neverLoaded(s Subject, before, after testreport.Report) []testreport.Case {
	declaresTests := regexp.MustCompile(`\b(?:test|it)\(|def test`)
	return slices.DeleteFunc(withStatus(before, testreport.Failed), func(c testreport.Case) bool {
		if c.Name != "" || !testfile.IsCase(c.File) || s.Waived != nil && s.Waived(c.File) {
			return true
		}
		text, _ := fs.ReadFile(s.Change.Files, c.File) // one that is gone is for the second judgement
		return !declaresTests.Match(text) || slices.ContainsFunc(after.Cases, func(now testreport.Case) bool { return now.File == c.File })
	})
}

// OnlySkipsMore reports that the change adds skipped tests, and makes none pass that did not on the base or in
// onOldCode. A gate that fails on the old code then shows only that those tests do not load there.
func (g Gate) OnlySkipsMore(ctx context.Context, s Subject, onOldCode record.Outcome) (bool, error) {
	plan := g.testPlan(s)
	after, afterErr := g.baseline(ctx, s, s.Change, plan, firstRun)
	before, beforeErr := g.baseline(ctx, s, s.Base, plan, firstRun)
	known, passed := index(before.report.Cases, idOf), index(withStatus(before.report, testreport.Passed), idOf)
	isNew := func(c testreport.Case) bool { return known[idOf(c)] == 0 }
	turnedGreen := func(c testreport.Case) bool {
		name := plain.Line(c.FullName(), detailWidth)
		return passed[idOf(c)] == 0 || slices.ContainsFunc(onOldCode.FailedTests, func(failure record.TestFailure) bool { return failure.Name == name })
	}
	return slices.ContainsFunc(withStatus(after.report, testreport.Skipped), isNew) &&
		!slices.ContainsFunc(withStatus(after.report, testreport.Passed), turnedGreen), errors.Join(afterErr, beforeErr)
}
