package replay

import (
	"errors"
	"fmt"
	"slices"

	"omk-ci/evidence/record"
	"omk-ci/runner/job"
	"omk-ci/runner/judge"
	"omk-ci/runner/spec"
)

// audit refuses a record whose verdict does not follow from its own events. A hash chain cannot show that:
// anyone can compute one.
func (r *replay) audit() error {
	check := r.run.FinalCheck()
	checked := check != nil && check.Passed() && judge.ReadATree(r.run.Record)
	if r.run.Verdict != record.VerdictPass {
		if checked && r.run.Failure != nil && slices.Contains([]record.Class{record.ClassGate, record.ClassProtected}, r.run.Failure.Class) {
			return errors.New("it claims a failed gate, but its final check passed")
		}
		return nil
	}
	if r.job.Spec.RequireTreeGate() != nil {
		return errors.New("it claims a pass, but has no gate that could fail")
	}
	verify, tip := r.job.Kind == job.Verify, r.line.Tip()
	if !checked || r.run.Failure != nil || !verify && (len(r.run.Merges) == 0 || check.Tree != tip.Tree || r.run.Commit != tip.Commit) {
		return errors.New("it claims a pass that no final check bears out")
	}
	for _, task := range r.job.Spec.Tasks {
		if r.lacks(task.ID) && task.OnFailure != spec.Ignore && !slices.ContainsFunc(task.Needs, r.lacks) {
			return fmt.Errorf("it claims a pass, but task %s never passed", task.ID)
		}
	}
	return nil
}

// lacks reports whether the result is without a task that was to run.
func (r *replay) lacks(id string) bool {
	task := r.run.Task(id)
	return task == nil || !task.Done && task.Status != record.StatusPassed
}
