package runner

import (
	"bytes"
	"context"
	"strings"

	"omk-ci/evidence/plain"
	"omk-ci/evidence/protect"
	"omk-ci/evidence/record"
	"omk-ci/runner/attempt"
	"omk-ci/runner/job"
	"omk-ci/runner/prompt"
	"omk-ci/runner/spec"
	"omk-ci/runner/workspace"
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

// reviewer returns how a review gate asks about a change from a version, which was meant to do what request says.
func (r *run) reviewer(helper, request string, from workspace.Version) func(context.Context, string, workspace.Version) (string, error) {
	return func(ctx context.Context, question string, change workspace.Version) (string, error) {
		var diff bytes.Buffer
		if err := r.repo.WritePatch(ctx, from.Tree, change.Tree, &diff); err != nil {
			return "", err
		}
		// A reviewer that is a program of the repository runs as the base has it, or a change could approve itself.
		programs := protect.Programs(r.pool.Files(r.base), r.job.Agent(r.job.HelperAgent()).Command)
		tree, err := r.repo.Overlay(ctx, change.Tree, r.base.Tree, programs)
		if err == nil {
			change, err = r.pool.Commit(ctx, tree, change)
		}
		if err != nil {
			return "", err
		}
		goal := strings.TrimSpace(r.job.Spec.Goal + "\n\n" + request)
		return r.starter.Consult(ctx, attempt.Question{
			Helper: helper, Role: "reviewer", About: change,
			Prompt: prompt.Review(prompt.ReviewRequest{Goal: goal, Question: question, Diff: diff.String()}),
		})
	}
}
