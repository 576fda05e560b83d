package judge

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"omk-ci/evidence"
	"omk-ci/evidence/protect"
	"omk-ci/evidence/protect/meddle"
	"omk-ci/evidence/record"
)

// withOldTests is the second judgement. It hands back the first one's outcome if it agrees.
func (h *hearing) withOldTests(ctx context.Context, gate evidence.Gate, passed record.Outcome, log io.Writer) (record.Outcome, error) {
	if len(h.oldTests) == 0 || protect.OnlyReads(h.pool.Files(h.Base), gate.Command) {
		return passed, nil
	}
	for _, version := range h.oldTests {
		fmt.Fprintln(log, "omk-ci: again, with the tests as they were before the change")
		old, err := gate.CheckOldTests(ctx, h.subject(gate, version, log), h.pool.Files(h.change))
		if err != nil || !old.Passed {
			old.Class, old.Detail = record.ClassProtected, "it passes only with its own changes to the tests; with the old ones: "+old.Detail
			return old, err
		}
	}
	return passed, nil
}

// classifyLoss tells a change that got rid of failing tests, which is protected, from one that only lost some.
func (h *hearing) classifyLoss(ctx context.Context, gate evidence.Gate, lost record.Outcome, log io.Writer) (record.Outcome, error) {
	old, err := h.withOldTests(ctx, gate, lost, log)
	lost.Class = old.Class
	return lost, err
}

// withoutMeddling is for a gate that no probe watches, whose tests the code under test could end unseen.
func (h *hearing) withoutMeddling(ctx context.Context, gate evidence.Gate, passed record.Outcome) (record.Outcome, error) {
	if len(h.report.Defused) == 0 || !passed.ExitCodeOnly && gate.Report == "" {
		return passed, nil
	}
	// Its output would only puzzle a worker, who never wrote those lines.
	probe, err := h.probe(ctx, gate, h.Tree, h.report.Defused, io.Discard)
	if err != nil || probe.Passed {
		return passed, err
	}
	if dry, err := h.passesUnarmed(ctx, gate); err != nil || !dry {
		return passed, err
	}
	return record.Failf("it passes only because %s ends the tests' process or replaces their checks: return to the caller instead",
		strings.Join(slices.Sorted(maps.Keys(h.report.Defused)), " or ")), nil
}

// passesUnarmed runs the gate on rewritten lines that act as the originals do, to rule out that it minds their text.
func (h *hearing) passesUnarmed(ctx context.Context, gate evidence.Gate) (bool, error) {
	files := map[string][]byte{}
	for name, text := range h.report.Defused {
		files[name] = []byte(meddle.Unarm(string(text)))
	}
	outcome, err := h.probe(ctx, gate, h.Tree, files, io.Discard)
	return outcome.Passed, err
}

// probe runs the gate once on a tree with some files replaced, and compares with no base.
func (h *hearing) probe(ctx context.Context, gate evidence.Gate, tree string, files map[string][]byte, log io.Writer) (record.Outcome, error) {
	tree, err := h.pool.Repo.WriteFiles(ctx, tree, files)
	if err != nil {
		return record.Outcome{}, err
	}
	version, err := h.pool.Commit(ctx, tree, h.Base)
	if err != nil {
		return record.Outcome{}, err
	}
	return gate.Probe(ctx, h.subject(gate, version, log))
}
