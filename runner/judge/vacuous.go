package judge

import (
	"context"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	"omk-ci/evidence"
	"omk-ci/evidence/protect"
	"omk-ci/evidence/record"
)

// needsTheWork is for a new project, whose test script the run wrote itself: that must not pass with nothing to test.
func (h *hearing) needsTheWork(ctx context.Context, gate evidence.Gate, passed record.Outcome) (record.Outcome, error) {
	if !h.final || !h.pool.Job.NewProject || !passed.ExitCodeOnly ||
		!regexp.MustCompile(`\btest\b`).MatchString(gate.Command) || !protect.NeedsManifest(h.pool.Files(h.Base), gate.Command) {
		return passed, nil
	}
	manifests := slices.DeleteFunc(record.Paths(h.changes), func(name string) bool {
		return !protect.IsManifest(name) && !strings.HasSuffix(strings.ToLower(path.Base(name)), "makefile")
	})
	tree, err := h.pool.Repo.Overlay(ctx, h.Base.Tree, h.Tree, manifests)
	if err != nil {
		return passed, err
	}
	bare, err := h.probe(ctx, gate, tree, nil, io.Discard)
	if _, _, failed := asOutcome(err); failed {
		return passed, nil
	} else if !bare.Passed {
		return passed, err
	}
	return record.Failf("it also passes with nothing but the new manifest, so it tests nothing: write tests, and have it run them"), nil
}

// ReadATree reports whether any gate that judges a tree had a say in the verdict. A task that was left out takes its gates with it.
func ReadATree(rec *record.Record) bool {
	return slices.ContainsFunc(rec.DecidingGates(), func(gate record.GateResult) bool { return evidence.Gate{Type: gate.Type}.ReadsTree() })
}
