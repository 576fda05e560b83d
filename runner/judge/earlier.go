package judge

import (
	"context"
	"slices"

	"omk-ci/evidence/protect"
	"omk-ci/evidence/protect/testfile"
	"omk-ci/evidence/record"
)

// testHistory finds the tips whose tests must decide as well as the base's. Against the base alone, a test that
// one task wrote and a later one gutted would look like a new test.
type testHistory struct {
	tip     string
	written map[string]bool // the files with tests that the landings so far have changed
	tips    []string
}

func (t *testHistory) land(j *Judge, tree string, changes []record.Change) error {
	before := t.tip
	t.tip = tree
	changes = slices.DeleteFunc(slices.Clone(changes), func(c record.Change) bool { return !testfile.MayHold(c.Path) })
	if len(changes) > 0 && len(t.written) > 0 {
		report, err := protect.Inspect(j.pool.Repo.Files(before), j.pool.Repo.Files(tree), changes, protect.Rules{})
		if err != nil {
			return err
		}
		// An edit to one of the base's own test files is no threat to the run's.
		if slices.ContainsFunc(changes, func(c record.Change) bool {
			_, restored := report.Restore[c.Path]
			return restored && (t.written[c.Path] || c.Kind == record.Added || testfile.Is(c.Path) && !testfile.IsCase(c.Path))
		}) {
			t.tips = append(t.tips, before)
		}
	}
	for _, change := range changes {
		t.written[change.Path] = true
	}
	return nil
}

// addEarlierTests adds a second judgement for each earlier tip: the change, with the tests as they were there.
func (h *hearing) addEarlierTests(ctx context.Context, rules protect.Rules) error {
	rules.MayChange = h.excused
	for _, tip := range h.earlier {
		changes, err := h.workersChanges(ctx, tip)
		if err != nil {
			return err
		}
		report, err := protect.Inspect(h.pool.Repo.Files(tip), h.pool.Repo.Files(h.Tree), changes, rules)
		if err != nil {
			return err
		}
		if err := h.addOldTests(ctx, tip, report); err != nil {
			return err
		}
		h.report.EditedTests = append(h.report.EditedTests, report.EditedTests...)
	}
	slices.Sort(h.report.EditedTests)
	h.report.EditedTests = slices.Compact(h.report.EditedTests)
	return nil
}
