package judge

import (
	"context"
	"errors"
	"slices"

	"omk-ci/evidence"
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

// tested is a tree of the run: a task's, whose tests ran under its gates, or, with none, one that any gate's tests are held to.
type tested struct {
	tree  string
	gates []evidence.Gate
}

// testedBy lists the trees, other than the base and the change, on which the gate's command ran.
func (h *hearing) testedBy(gate evidence.Gate) (trees []string) {
	for _, t := range h.tested {
		ranIt := t.gates == nil || slices.ContainsFunc(t.gates, func(own evidence.Gate) bool { return own.Command == gate.Command })
		if gate.RunsCommand() && ranIt && t.tree != h.Tree && t.tree != h.Base.Tree {
			trees = append(trees, t.tree)
		}
	}
	return trees
}

// earlierSides holds the change to the tests that the run itself added: the base knows nothing of those.
func (h *hearing) earlierSides(ctx context.Context, gate evidence.Gate) (sides []evidence.Earlier, err error) {
	for _, tree := range h.testedBy(gate) {
		version, commitErr := h.pool.Commit(ctx, tree, h.Base)
		changes, changesErr := h.workersChanges(ctx, tree)
		if err := errors.Join(commitErr, changesErr); err != nil {
			return nil, err
		}
		sides = append(sides, evidence.Earlier{Side: h.pool.Side(version, h.Base, gate.Hidden), Changes: changes})
	}
	return sides, nil
}
