package judge

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"omk-ci/evidence"
	"omk-ci/evidence/plain"
	"omk-ci/evidence/protect"
	"omk-ci/evidence/record"
)

// PassesBefore is the detail of a gate that fails only by its fails_first.
const PassesBefore = "it also passes without the change, so it proves nothing (fails_first): add a test that fails before the fix"

// failsFirst runs the gate on the code before the change, with the change's tests laid over it.
func (h *hearing) failsFirst(ctx context.Context, gate evidence.Gate, passed record.Outcome, log io.Writer) (record.Outcome, error) {
	fmt.Fprintln(log, "omk-ci: fails_first: on the code before the change, where it must fail")
	output := plain.Tail{Size: 1 << 20}
	before, err := h.onOldCode(ctx, gate, nil, io.MultiWriter(log, &output))
	// A test that fails only for want of a new library proves nothing. But the manifests cannot always
	// come along, for an upgrade may be the very fix.
	manifests := slices.DeleteFunc(record.Paths(h.changes), func(path string) bool {
		return !protect.IsManifest(path) && !strings.HasPrefix(path, "vendor/")
	})
	if err == nil && !before.Passed && !passed.RedBefore && len(manifests) > 0 && evidence.MissingDependency(output.String()) != "" {
		fmt.Fprintln(log, "omk-ci: fails_first: again, with the change's dependencies")
		before, err = h.onOldCode(ctx, gate, manifests, log)
	}
	if before.Passed {
		return record.Failf(PassesBefore), err
	}
	if err == nil && passed.Tests != nil && passed.Tests.Skipped > 0 {
		if idle, err := gate.OnlySkipsMore(ctx, h.subject(gate, h.change, io.Discard), before); err != nil || idle {
			return record.Failf("its new tests are skipped, so none went from red to green (fails_first): make them run and pass"), err
		}
	}
	passed.RedBefore = true
	return passed, err
}

func (h *hearing) onOldCode(ctx context.Context, gate evidence.Gate, alsoNew []string, log io.Writer) (record.Outcome, error) {
	tree, err := h.pool.Repo.Overlay(ctx, h.Base.Tree, h.Tree, slices.Concat(h.report.Tests, alsoNew))
	if err != nil {
		return record.Outcome{}, err
	}
	outcome, err := h.probe(ctx, gate, tree, h.report.InlineTests, log)
	if failed, _, ok := asOutcome(err); ok { // a set-up that builds the new tests
		return failed, nil
	}
	return outcome, err
}
