package record

import (
	"fmt"
	"slices"
	"strings"
)

// Add folds the next event into the record. It refuses an event that cannot follow those before it.
func (r *Record) Add(e Event) error {
	if (r.events == 0) != (e.Type == RunStarted) || r.Ended() && e.Type != RunResumed || !r.apply(e) {
		return fmt.Errorf("event %d (%q) does not fit the events before it", r.events+1, e.Type)
	}
	r.events++
	r.Updated = e.Time
	r.Files = append(r.Files, e.Files...)
	return nil
}

func (r *Record) apply(e Event) bool {
	switch {
	case e.Type == RunStarted && e.Run != nil:
		r.Run, r.Started, r.Verdict, r.byID = *e.Run, e.Time, VerdictRunning, map[string]*Task{}
	case e.Type == RunResumed && e.Run != nil:
		r.reopen(*e.Run)
	case e.Type == Planned && e.Plan != nil:
		return len(r.Tasks) == 0 && r.plan(*e.Plan)
	case e.Type == Noted:
		if !slices.Contains(r.Notes, e.Note) {
			r.Notes = append(r.Notes, e.Note)
		}
	case e.Type == CheckStarted && e.Check != nil:
		r.Checks = append(r.Checks, &Check{CheckStart: *e.Check, Started: e.Time})
	case e.Type == RunEnded && e.End != nil && e.End.Verdict.isFinal():
		r.Verdict, r.Commit, r.Branch, r.Failure = e.End.Verdict, e.End.Commit, e.End.Branch, e.Failure
		if r.BasePack = e.End.BasePack; e.End.Unstored {
			r.Run.Archive = ArchiveNone
		}
	case e.Task != "":
		return r.applyToTask(e)
	default:
		return r.FinalCheck() != nil && r.FinalCheck().apply(e, CheckEnded)
	}
	return true
}

func (r *Record) plan(plan Plan) bool {
	r.Run.Spec = plan.Spec
	for _, info := range plan.Tasks {
		if r.byID[info.ID] != nil {
			return false
		}
		task := &Task{TaskInfo: info, Status: StatusPending}
		if info.Done {
			task.Status = StatusSkipped
		}
		r.Tasks, r.byID[info.ID] = append(r.Tasks, task), task
	}
	return true
}

// reopen keeps what passed. What a resumed run must disclose stays true if it was true of any part.
func (r *Record) reopen(run RunInfo) {
	run.Scripted = run.Scripted || r.Run.Scripted
	run.Sandboxed = run.Sandboxed && r.Run.Sandboxed
	r.Run, r.Verdict, r.Failure, r.Commit, r.Branch = run, VerdictRunning, nil, "", ""
	for _, task := range r.Tasks {
		if task.Status != StatusPassed && !task.Done {
			task.Status, task.Failure, task.Ignored = StatusPending, nil, false
		}
	}
}

func (r *Record) applyToTask(e Event) bool {
	task := r.byID[e.Task]
	if task == nil && e.Start != nil && strings.HasPrefix(e.Task, HelperPrefix) {
		task = &Task{ID: e.Task, Role: e.Start.Role}
		r.Helpers, r.byID[e.Task] = append(r.Helpers, task), task
	}
	switch {
	case task == nil:
		return false
	case e.Type == AttemptStarted && e.Start != nil && e.Attempt == len(task.Attempts)+1:
		task.Status = StatusRunning
		task.Attempts = append(task.Attempts, &Attempt{Number: e.Attempt, Start: *e.Start, Started: e.Time})
		return true
	case e.Type == TaskEnded:
		task.Status, task.Failure = e.Status, e.Failure
		task.Ignored = r.leftOut(task)
		return true
	default:
		return e.Attempt > 0 && e.Attempt == len(task.Attempts) && r.applyToAttempt(task, e)
	}
}

func (r *Record) applyToAttempt(task *Task, e Event) bool {
	attempt := task.LastAttempt()
	switch {
	case e.Type == UsageMetered && e.Usage != nil:
		attempt.Usage, task.Usage, r.Usage = attempt.Usage.Plus(*e.Usage), task.Usage.Plus(*e.Usage), r.Usage.Plus(*e.Usage)
	case e.Type == WorkerEnded && e.Work != nil:
		attempt.Work, attempt.WorkerEnded = *e.Work, e.Time
	case e.Type == Merged && e.Merge != nil:
		// One event lands the change and passes the task, so no kill can fall between the two.
		r.Merges = append(r.Merges, Landing{Task: task.ID, Attempt: e.Attempt, Merge: *e.Merge})
		task.Status = StatusPassed
	default:
		return attempt.apply(e, AttemptEnded)
	}
	return true
}

func (j *Judgement) apply(e Event, end EventType) bool {
	switch {
	case e.Type == GateEnded && e.Gate != nil:
		j.Gates = append(j.Gates, *e.Gate)
	case e.Type == end:
		j.Ended, j.Failure, j.EditedTests = e.Time, e.Failure, e.EditedTests
	default:
		return false
	}
	return true
}

// leftOut is the one exception to "skipped is never success".
func (r *Record) leftOut(task *Task) bool {
	if task.Status == StatusFailed {
		return task.Optional
	}
	return task.Status == StatusSkipped && slices.ContainsFunc(task.Needs, func(id string) bool {
		need := r.byID[id]
		return need != nil && need.Ignored
	})
}
