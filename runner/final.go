package runner

import (
	"context"
	"fmt"
	"slices"

	"omk-ci/evidence"
	"omk-ci/evidence/record"
	"omk-ci/runner/judge"
	"omk-ci/runner/line"
	"omk-ci/runner/prompt"
	"omk-ci/runner/prompt/mode"
	"omk-ci/runner/workspace"
)

// checkAndRepair judges the merged result, and has it mended as often as the job allows.
func (r *run) checkAndRepair(ctx context.Context) error {
	ruling, err := r.finalCheck(ctx, r.line.Tip())
	stuck := patience{}
	for round := 1; err == nil && ruling.Failure != nil; round++ {
		if round > r.job.Repairs() || ruling.Failure.Class == record.ClassNoChange ||
			r.job.Runs(mode.Ralph) && stuck.exhausted(ruling.Failure) {
			return ruling.Failure
		}
		switch end := r.repair(ctx, round, ruling); {
		case end.status == record.StatusPassed:
			ruling, err = r.finalCheck(ctx, r.line.Tip())
		case end.status == record.StatusCancelled:
			return ctx.Err()
		case end.failure.Class == record.ClassGaveUp:
			return ruling.Failure
		case !worthRetrying(end.failure.Class):
			return end.failure
		}
	}
	if err != nil {
		return err
	}
	if !judge.ReadATree(r.log.Record()) {
		return record.Failuref(record.ClassGate, "no gate checked the result: only the tasks that were left out had one")
	}
	return r.noteWeakEvidence(ctx)
}

func (r *run) finalCheck(ctx context.Context, result workspace.Version) (ruling judge.Ruling, err error) {
	rec := r.log.Record()
	folder := fmt.Sprintf("%sfinal/check-%d.", record.HelperPrefix, len(rec.Checks)+1)
	check := record.CheckStart{Commit: result.Commit, Tree: result.Tree}
	check.Patch, check.Changes, err = r.keeper.Keep(ctx, r.base.Tree, result.Tree, "workers/"+folder+"patch")
	if err != nil {
		return ruling, err
	}
	c, err := r.judge.FinalCase(ctx, rec, len(rec.Merges), result.Tree)
	if err != nil {
		return ruling, err
	}
	c.Jobs, c.LogPrefix, c.Ask = r.Jobs, "logs/"+folder, r.reviewer("review", r.taskTitles(), r.base)
	r.log.Append(record.Event{Type: record.CheckStarted, Check: &check})
	ruling, err = r.judge.Rule(ctx, c)
	for _, gate := range ruling.Gates {
		r.log.Append(record.Event{Type: record.GateEnded, Gate: &gate})
	}
	if err != nil {
		return ruling, err
	}
	r.log.Append(record.Event{Type: record.CheckEnded, Failure: ruling.Failure, EditedTests: ruling.EditedTests})
	if ruling.Failure == nil {
		for _, dir := range r.job.UngatedProjects(r.pool.Files(result), check.Changes) {
			r.log.Note("%s/ is a new project with tests of its own, and no gate names it: add one with --gate.", dir)
		}
	}
	return ruling, nil
}

func (r *run) taskTitles() (titles string) {
	for _, task := range r.job.Spec.Tasks {
		if !task.Done {
			titles += "- " + task.Title() + "\n"
		}
	}
	return titles
}

// repair is a task whose work the final check that follows judges.
func (r *run) repair(ctx context.Context, round int, failed judge.Ruling) ended {
	task := r.job.RepairTask(fmt.Sprintf("%srepair-%d", record.HelperPrefix, round))
	task.Prompt = prompt.Repair(r.job.Spec.Goal)
	t := &taskRun{run: r, task: task, claims: &line.Claims{}, brief: r.brief(task, nil, r.describeProtection())}
	t.brief.Feedback = r.feedback(failed.Failure, failed.Hidden, nil)
	return t.toEnd(ctx)
}

// noteWeakEvidence says what a pass does not prove.
func (r *run) noteWeakEvidence(ctx context.Context) error {
	results := r.log.Record().DecidingGates()
	if r.job.NewProject {
		r.log.Note("This run wrote its own tests: the project had no manifest or harness before it.")
	}
	if !r.job.Unattended() || slices.ContainsFunc(results, func(gate record.GateResult) bool { return gate.RedBefore }) {
		return nil
	}
	ran := map[string]bool{}
	for _, result := range results {
		ran[result.Label] = true
	}
	gates := slices.DeleteFunc(slices.Collect(r.job.Gates()), func(gate evidence.Gate) bool { return !ran[gate.Label()] })
	red, err := r.judge.RedOnBase(ctx, gates)
	if err == nil && !red {
		r.log.Note("No gate went from red to green: the gates show that nothing broke, not that the goal is met.")
	}
	return err
}
