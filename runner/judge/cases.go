package judge

import (
	"context"
	"regexp"
	"slices"
	"sync"

	"omk-ci/evidence"
	"omk-ci/evidence/glob"
	"omk-ci/evidence/protect"
	"omk-ci/evidence/protect/testfile"
	"omk-ci/evidence/record"
	"omk-ci/runner/spec"
	"omk-ci/runner/workspace"
)

// TaskCase is an attempt at a task: the tree that it left, from the tip that it started on.
func (j *Judge) TaskCase(task spec.Task, from workspace.Version, work record.Work) Case {
	c := Case{Base: from, Tree: work.Tree, Summary: work.Summary, mayChange: task.MayChange}
	c.Gates, c.NeedsChange = j.pool.Job.TaskGates(task)
	c.locksAreLitter = !mentionsLock().MatchString(task.Prompt) &&
		!slices.ContainsFunc(c.Gates, func(gate evidence.Gate) bool { return mentionsLock().MatchString(gate.Path + " " + gate.Command) })
	return c
}

var mentionsLock = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\block(s|ed|files?)?\b|go\.sum|npm ci\b|\binstall\b`)
})

// FinalCase is the final check of a tree, which the first landings of the record have made.
func (j *Judge) FinalCase(ctx context.Context, rec *record.Record, landings int, tree string) (c Case, err error) {
	c = Case{Base: j.pool.Base, Tree: tree, guarded: j.pool.Base.Tree, final: true}
	tasks := map[string]spec.Task{}
	for _, task := range j.pool.Job.Spec.Tasks {
		tasks[task.ID] = task
	}
	landed, history := map[string]bool{}, testHistory{tip: j.pool.Base.Tree, written: map[string]bool{}}
	for _, landing := range rec.Merges[:landings] {
		task, work := tasks[landing.Task], rec.Task(landing.Task).Attempts[landing.Attempt-1].Work
		if task.ID == "" {
			task = j.pool.Job.RepairTask(landing.Task)
			c.tested = append(c.tested, tested{tree: history.tip})
		} else if slices.ContainsFunc(record.Paths(work.Changes), testfile.MayHold) && len(task.Gates) > 0 {
			c.tested = append(c.tested, tested{work.Tree, task.Gates})
		}
		// A new project's runner has no protection, so a task could leave out an earlier one's tests.
		if j.pool.Job.NewProject && len(history.written) > 0 && slices.ContainsFunc(record.Paths(work.Changes), protect.MayBeSettings) {
			c.tested = append(c.tested, tested{tree: history.tip})
		}
		landed[task.ID], c.Summary = true, work.Summary
		c.excused = append(c.excused, task.MayChange...)
		// A waiver is one task's own: what it left of those files is what the others are held to.
		var waived []string
		for _, change := range work.Changes {
			if glob.Match(task.MayChange, change.Path) {
				waived = append(waived, change.Path)
			}
		}
		if c.guarded, err = j.pool.Repo.Overlay(ctx, c.guarded, landing.Tree, waived); err != nil {
			return c, err
		}
		if err := history.land(j, landing.Tree, work.Changes); err != nil {
			return c, err
		}
		for i, tip := range history.tips {
			if history.tips[i], err = j.pool.Repo.Overlay(ctx, tip, landing.Tree, waived); err != nil {
				return c, err
			}
		}
	}
	c.earlier = history.tips
	passed := slices.DeleteFunc(slices.Clone(j.pool.Job.Spec.Tasks), func(task spec.Task) bool { return !landed[task.ID] })
	c.Gates, c.NeedsChange = j.pool.Job.FinalGates(passed)
	return c, nil
}
