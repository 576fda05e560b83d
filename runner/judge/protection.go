package judge

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"omk-ci/evidence/protect"
	"omk-ci/evidence/record"
)

// protectedGate is the type under which reports show a change to protected files.
const protectedGate = "protected"

// prepare finds what changed, what of that is protected, and the tree for the second judgement.
func (h *hearing) prepare(ctx context.Context) (err error) {
	if h.change, err = h.pool.Commit(ctx, h.Tree, h.Base); err != nil {
		return err
	}
	if h.changes, err = h.workersChanges(ctx, h.Base.Tree); err != nil {
		return err
	}
	h.guarded = cmp.Or(h.guarded, h.Base.Tree)
	guardedChanges := h.changes
	if h.guarded != h.Base.Tree {
		if guardedChanges, err = h.workersChanges(ctx, h.guarded); err != nil {
			return err
		}
	}
	rules := h.rules
	rules.MayChange = slices.Concat(rules.MayChange, h.mayChange)
	rules.Origin, rules.Memo = h.pool.Files(h.pool.Base), &h.memo
	h.excused = slices.Concat(h.excused, rules.MayChange)
	repo := h.pool.Repo
	if h.report, err = protect.Inspect(repo.Files(h.guarded), repo.Files(h.Tree), guardedChanges, rules); err != nil {
		return err
	}
	if err := h.addOldTests(ctx, h.guarded, h.report); err != nil {
		return err
	}
	return h.addEarlierTests(ctx, rules)
}

// workersChanges leaves out the files that omk-ci itself wrote.
func (h *hearing) workersChanges(ctx context.Context, from string) ([]record.Change, error) {
	changes, err := h.pool.Repo.Changes(ctx, from, h.Tree)
	own := h.pool.Job.OwnFiles()
	return slices.DeleteFunc(changes, func(c record.Change) bool { return slices.Contains(own, c.Path) }), err
}

// addOldTests builds the tree of a second judgement, from a report that compared the change with the old tree.
func (h *hearing) addOldTests(ctx context.Context, old string, report protect.Report) error {
	var asBefore []string
	rewritten := map[string][]byte{}
	for path, content := range report.Restore {
		if content == nil {
			asBefore = append(asBefore, path)
		} else {
			rewritten[path] = content
		}
	}
	tree, err := h.pool.Repo.Overlay(ctx, h.Tree, old, asBefore)
	if err != nil {
		return err
	}
	if tree, err = h.pool.Repo.WriteFiles(ctx, tree, rewritten); err != nil || tree == h.Tree {
		return err
	}
	version, err := h.pool.Commit(ctx, tree, h.Base)
	if !slices.Contains(h.oldTests, version) {
		h.oldTests = append(h.oldTests, version)
	}
	return err
}

// refuse rules on a change that touched protected files. No gate runs, for none could be believed.
func (h *hearing) refuse(ctx context.Context, ruling Ruling) (_ Ruling, err error) {
	result := record.GateResult{Type: protectedGate, Label: "protected files"}
	for _, violation := range h.report.Violations {
		result.Findings = append(result.Findings, violation.Path+": "+violation.Reason)
		ruling.Undone = append(ruling.Undone, violation.Path)
	}
	result.Class, result.Detail = record.ClassProtected, result.Findings[0]
	if more := len(result.Findings) - 1; more > 0 {
		result.Detail += fmt.Sprintf(" (and %d more)", more)
	}
	result.Log = h.pool.Log.Save(h.LogPrefix+"protected.log",
		strings.Join(result.Findings, "\n")+"\nIf such a change is wanted, name the file in may_change or --may-change.\n")
	ruling.add(result)
	ruling.Retry, err = h.pool.Repo.Overlay(ctx, h.Tree, h.guarded, ruling.Undone)
	return ruling, err
}
