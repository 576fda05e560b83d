package runner

import (
	"strings"

	"omk-ci/evidence/plain"
	"omk-ci/evidence/protect"
	"omk-ci/evidence/record"
	"omk-ci/runner/job"
	"omk-ci/runner/prompt"
	"omk-ci/runner/spec"
)

// brief is what a task's first attempt is told.
func (r *run) brief(task spec.Task, summaries map[string]string, protected string) prompt.Task {
	brief := prompt.Task{
		Goal: r.job.Spec.Goal, ID: task.ID, Prompt: task.Prompt, Modes: r.job.ModesOf(task.ID, task.Role),
		Gates: job.VisibleLabels(task.Gates), Protected: protected, Documents: r.job.Documents,
	}
	for _, label := range job.VisibleLabels(r.job.Spec.Gates) {
		brief.Gates = append(brief.Gates, label+" (once all tasks are merged)")
	}
	if len(task.MayChange) > 0 {
		brief.Protected += "\nThis task may also change: " + strings.Join(task.MayChange, ", ")
	}
	for _, id := range task.Needs {
		if summary, ran := summaries[id]; ran {
			brief.Needs = append(brief.Needs, prompt.Need{ID: id, Summary: summary})
		}
	}
	return brief
}

func (r *run) describeProtection() string {
	return protect.Describe(r.pool.Files(r.base), r.job.VisibleRules())
}

// feedback is what the next worker hears of a failure.
func (r *run) feedback(failure *record.Failure, hidden bool, undone []string) *prompt.Feedback {
	if hidden {
		return &prompt.Feedback{Class: failure.Class, Cause: "a hidden check failed, and its output is not shown", Undone: undone}
	}
	return &prompt.Feedback{
		Class: failure.Class, Gate: failure.Gate, Cause: failure.Cause, Undone: undone, Output: plain.Text(r.log.Tail(failure.Log)),
	}
}
