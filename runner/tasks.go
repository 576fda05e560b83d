package runner

import (
	"context"
	"slices"

	"github.com/sourcegraph/conc"
	"github.com/sourcegraph/conc/panics"

	"omk-ci/evidence/record"
	"omk-ci/runner/attempt"
	"omk-ci/runner/line"
	"omk-ci/runner/schedule"
	"omk-ci/runner/spec"
)

// ended is a task that has run.
type ended struct {
	task    spec.Task
	summary string
	status  record.Status
	failure *record.Failure
}

// graphRun is the progress of the task graph. Only runTasks' goroutine touches it, apart from claims.
type graphRun struct {
	*run
	schedule  *schedule.Schedule
	tasks     map[string]spec.Task
	summaries map[string]string
	claims    line.Claims
	cause     *record.Failure
}

// runTasks starts each task as soon as its needs have merged and a slot is free.
func (r *run) runTasks(outer context.Context) error {
	ctx, stop := context.WithCancel(outer)
	defer stop()
	g, results, protected := r.newGraphRun(), make(chan ended), r.describeProtection()
	var workers conc.WaitGroup
	defer workers.Wait()
	for running := 0; ; running-- {
		for running < r.Jobs && ctx.Err() == nil {
			id, ok := g.schedule.Next()
			if !ok {
				break
			}
			t := &taskRun{run: r, task: g.tasks[id], claims: &g.claims, brief: r.brief(g.tasks[id], g.summaries, protected)}
			running++
			workers.Go(func() { results <- t.toEnd(ctx) })
		}
		if running == 0 {
			return g.conclude(outer)
		}
		if stopsRun := g.settle(<-results); stopsRun || r.log.Err() != nil {
			stop()
		}
	}
}

func (r *run) newGraphRun() *graphRun {
	g := &graphRun{run: r, tasks: map[string]spec.Task{}, summaries: map[string]string{}}
	nodes := make([]schedule.Node, len(r.job.Spec.Tasks))
	for i, task := range r.job.Spec.Tasks {
		earlier := r.log.Record().Task(task.ID)
		passed := earlier.Status == record.StatusPassed
		if passed {
			g.summaries[task.ID] = earlier.LastAttempt().Work.Summary
		}
		g.tasks[task.ID], nodes[i] = task, schedule.Node{ID: task.ID, Needs: task.Needs, Done: task.Done || passed}
	}
	g.schedule = schedule.New(nodes)
	return g
}

func (t *taskRun) toEnd(ctx context.Context) ended {
	var err error
	if recovered := panics.Try(func() { err = t.carryOut(ctx) }); recovered != nil {
		err = recovered.AsError()
	}
	end := ended{task: t.task, summary: t.summary}
	end.status, end.failure = attempt.Ending(ctx, err)
	if end.failure != nil {
		located := *end.failure
		located.Task = t.task.ID
		end.failure = &located
	}
	t.log.Append(record.Event{Type: record.TaskEnded, Task: t.task.ID, Status: end.status, Failure: end.failure})
	return end
}

// settle tells the schedule how a task ended, and keeps the cause that the verdict will name.
func (g *graphRun) settle(end ended) (stopsRun bool) {
	switch end.status {
	case record.StatusPassed:
		g.summaries[end.task.ID] = end.summary
		g.schedule.Pass(end.task.ID)
		return false
	case record.StatusCancelled:
		return false
	}
	for _, id := range g.schedule.Fail(end.task.ID) {
		g.log.Append(record.Event{Type: record.TaskEnded, Task: id, Status: record.StatusSkipped})
	}
	fatal := isFatal(end.failure.Class)
	if end.status == record.StatusFailed && end.task.OnFailure == spec.Ignore && !fatal {
		return false
	}
	if g.cause == nil || fatal && !isFatal(g.cause.Class) {
		g.cause = end.failure
	}
	return fatal || end.task.OnFailure == spec.Abort
}

// isFatal reports whether every other task would meet the same end.
func isFatal(class record.Class) bool {
	return class == record.ClassBudget || class.Verdict() == record.VerdictError && class != record.ClassProvider
}

func (g *graphRun) conclude(ctx context.Context) error {
	unstarted := record.StatusSkipped
	if ctx.Err() != nil {
		unstarted = record.StatusCancelled
	}
	for _, id := range g.schedule.Waiting() {
		g.log.Append(record.Event{Type: record.TaskEnded, Task: id, Status: unstarted})
	}
	tasks := g.log.Record().Tasks
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case g.log.Err() != nil:
		return g.log.Err()
	case g.cause != nil:
		return g.cause
	case slices.ContainsFunc(tasks, func(task *record.Task) bool { return task.Status == record.StatusPassed }):
		return nil
	}
	for _, task := range tasks {
		if task.Failure != nil {
			failure := *task.Failure
			failure.Cause = "no task passed: " + failure.Cause
			return &failure
		}
	}
	return record.Failuref(record.ClassNoChange, "no task ran: all are marked as done")
}
