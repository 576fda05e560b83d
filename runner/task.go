package runner

import (
	"context"
	"fmt"
	"strings"
	"time"

	"omk-ci/evidence/plain"
	"omk-ci/evidence/record"
	"omk-ci/reporters/wording"
	"omk-ci/runner/attempt"
	"omk-ci/runner/job"
	"omk-ci/runner/line"
	"omk-ci/runner/prompt"
	"omk-ci/runner/prompt/mode"
	"omk-ci/runner/spec"
	"omk-ci/runner/workspace"
)

// taskRun is one task on its way through its attempts.
type taskRun struct {
	*run
	task   spec.Task
	claims *line.Claims
	brief  prompt.Task

	from    workspace.Version // the tip that the next attempt starts on
	tree    string            // and what it is given
	summary string
	release func() // gives up the files held since a conflict
}

// carryOut returns nil once the task has merged.
func (t *taskRun) carryOut(ctx context.Context) error {
	defer t.letGo()
	t.startOver()
	retries, freeRerun, stuck := *t.task.Retries, true, patience{}
	if t.job.Runs(mode.Ralph) && t.job.Repairs() > 0 && !strings.HasPrefix(t.task.ID, record.HelperPrefix) {
		retries = max(retries, job.RalphRounds-1)
	}
	for try := 1; ; try++ {
		err := t.attempt(ctx, try)
		if err == nil {
			return nil
		}
		failure := record.Classify(err)
		switch {
		case ctx.Err() != nil || !worthRetrying(failure.Class):
			return err
		case failure.Class == record.ClassConflict && freeRerun:
			freeRerun = false
		case retries == 0 || t.job.Runs(mode.Ralph) && stuck.exhausted(failure):
			return err
		default:
			retries--
		}
	}
}

func worthRetrying(class record.Class) bool {
	return class.Verdict() == record.VerdictFail && class != record.ClassBudget && class != record.ClassGaveUp
}

// patience counts how often in a row the same failure came.
type patience struct {
	last  string
	times int
}

func (p *patience) exhausted(failure *record.Failure) bool {
	if key := failure.Gate + failure.Cause; key != p.last {
		p.last, p.times = key, 0
	}
	p.times++
	return p.times >= job.RalphPatience
}

func (t *taskRun) startOver() {
	t.from = t.line.Tip()
	t.tree = t.from.Tree
}

// attempt has a worker try the task, judges what it left and merges it. A failure readies the next attempt.
func (t *taskRun) attempt(ctx context.Context, try int) error {
	a, err := t.starter.Run(ctx, attempt.Request{
		Task: t.task.ID, Role: t.task.Role, Try: try, Agent: t.task.Agent, Timeout: time.Duration(t.task.Timeout),
		Prompt: t.brief.Render(), From: t.from, Tree: t.tree,
	})
	end := record.Event{Type: record.AttemptEnded, Task: a.Task, Attempt: a.Number}
	if t.summary = a.Summary; a.Tree != "" {
		t.tree = a.Tree
	}
	if err != nil {
		t.brief.Feedback = t.feedback(record.Classify(err), false, nil)
	} else if end.EditedTests, err = t.judgeAttempt(ctx, a); err == nil {
		err = t.land(ctx, a)
	}
	var status record.Status
	if status, end.Failure = attempt.Ending(ctx, err); status != record.StatusCancelled {
		t.log.Append(end)
	}
	if end.Failure != nil && end.Failure.Class == record.ClassConflict {
		t.letGo()
		t.release = t.claims.Hold(record.Paths(a.Changes))
		t.startOver()
	}
	return err
}

func (t *taskRun) judgeAttempt(ctx context.Context, a attempt.Attempt) (editedTests []string, err error) {
	c := t.judge.TaskCase(t.task, t.from, a.Work)
	c.LogPrefix, c.Ask = a.Name("logs"), t.reviewer("review-"+t.task.ID, t.task.Prompt, t.from)
	ruling, err := t.judge.Rule(ctx, c)
	for _, gate := range ruling.Gates {
		t.log.Append(record.Event{Type: record.GateEnded, Task: a.Task, Attempt: a.Number, Gate: &gate})
	}
	if err != nil || ruling.Failure == nil {
		return ruling.EditedTests, err
	}
	t.tree, t.brief.Feedback = ruling.Retry, t.feedback(ruling.Failure, ruling.Hidden, ruling.Undone)
	return ruling.EditedTests, ruling.Failure
}

func (t *taskRun) land(ctx context.Context, a attempt.Attempt) error {
	if t.release == nil {
		defer t.claims.Hold(record.Paths(a.Changes))()
	}
	change := line.Change{Task: a.Task, From: t.from.Tree, Tree: a.Tree, Message: t.commitMessage(), When: now()}
	// Work that passed is merged even if the run is being cancelled.
	conflicts, err := t.line.Land(context.WithoutCancel(ctx), change, func(merge record.Merge) {
		t.log.Append(record.Event{Type: record.Merged, Task: a.Task, Attempt: a.Number, Merge: &merge})
	})
	if err != nil || len(conflicts) == 0 {
		return err
	}
	failure := record.Failuref(record.ClassConflict, "another task changed the same lines of %s", plain.Line(strings.Join(conflicts, ", "), 200))
	failure.Log = a.Patch
	t.brief.Feedback = t.feedback(failure, false, nil)
	return failure
}

func (t *taskRun) letGo() {
	if t.release != nil {
		t.release()
		t.release = nil
	}
}

func (t *taskRun) commitMessage() string {
	title := wording.Subject(t.redactor.String(strings.TrimPrefix(t.task.Title(), t.task.ID+" ")))
	return fmt.Sprintf("%s: %s\n\nOmk-Run: %s\n", t.task.ID, title, t.info.ID)
}
