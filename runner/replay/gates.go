package replay

import (
	"context"
	"fmt"
	"slices"

	"github.com/sourcegraph/conc/iter"

	"omk-ci/evidence"
	"omk-ci/evidence/record"
	"omk-ci/runner/judge"
	"omk-ci/runner/line"
	"omk-ci/runner/workspace"
)

// retrial is a judgement that the verdict rests on.
type retrial struct {
	task     string
	recorded []record.GateResult
	passed   bool // whether the record holds that it passed
	judge.Case
}

func (r *replay) proveGates(ctx context.Context, proof *Proof) error {
	trials, err := r.retrials(ctx)
	if err != nil {
		return err
	}
	errs := make([]error, len(trials))
	rulings := make([]judge.Ruling, len(trials))
	iter.Iterator[retrial]{MaxGoroutines: r.Jobs}.ForEachIdx(trials, func(i int, trial *retrial) {
		trial.LogPrefix, trial.Ask = fmt.Sprintf("logs/%d/", i), recordedReviews(trial.recorded)
		rulings[i], errs[i] = r.judge.Rule(ctx, trial.Case)
		for _, gate := range rulings[i].Gates {
			r.Progress(fmt.Sprintf("%s: %s: %s", place(trial.task), gate.Label, gate.Detail))
		}
	})
	for i, trial := range trials {
		if errs[i] != nil {
			return r.explain(errs[i])
		}
		if err := r.compare(trial, rulings[i], proof); err != nil {
			return err
		}
	}
	if proof.Reproduced = len(proof.Divergences) == 0; !proof.Reproduced {
		proof.Verdict, proof.Class, proof.Cause = record.VerdictFail, record.ClassGate, proof.Divergences[0].String()
	}
	return nil
}

// retrials lists each task's deciding attempt and the last final check. The gates come from the stored job,
// so a record that leaves one out proves nothing.
func (r *replay) retrials(ctx context.Context) (trials []retrial, err error) {
	landed := map[string]int{}
	for _, landing := range r.run.Merges {
		landed[landing.Task] = landing.Attempt
	}
	for _, task := range r.job.Spec.Tasks {
		recorded := r.run.Task(task.ID)
		if recorded == nil || len(recorded.Attempts) == 0 {
			continue
		}
		attempt := recorded.LastAttempt()
		if number := landed[task.ID]; number > 0 {
			attempt = recorded.Attempts[number-1]
		} else if len(attempt.Gates) == 0 || attempt.Failure == nil || attempt.Failure.Class.Verdict() != record.VerdictFail {
			continue // no ruling was made
		}
		from, err := r.restore(ctx, attempt)
		if err != nil {
			return nil, err
		}
		trials = append(trials, retrial{
			task: task.ID, recorded: attempt.Gates, Case: r.judge.TaskCase(task, from, attempt.Work),
			passed: landed[task.ID] > 0 || attempt.Failure.Class == record.ClassConflict,
		})
	}
	final, err := r.finalRetrial(ctx)
	return append(trials, final...), err
}

// restore makes the attempt's snapshot again, and returns the tip that it started on.
func (r *replay) restore(ctx context.Context, attempt *record.Attempt) (from workspace.Version, err error) {
	from.Commit = attempt.Start.Commit
	if from.Tree, err = r.pool.Repo.TreeOf(ctx, from.Commit); err == nil && !r.hasLanded(attempt) {
		err = line.Restore(ctx, r.pool.Repo, r.run.Files(), from.Tree, attempt.Work.Patch, attempt.Work.Tree)
	}
	return from, err
}

// hasLanded reports whether the attempt's snapshot was made again, and checked, with the merged line.
func (r *replay) hasLanded(attempt *record.Attempt) bool {
	return slices.ContainsFunc(r.run.Merges, func(landing record.Landing) bool {
		return r.run.Task(landing.Task).Attempts[landing.Attempt-1] == attempt
	})
}

func (r *replay) finalRetrial(ctx context.Context) ([]retrial, error) {
	check := r.run.FinalCheck()
	if check == nil || check.Ended.IsZero() {
		return nil, nil
	}
	if err := line.Restore(ctx, r.pool.Repo, r.run.Files(), r.pool.Base.Tree, check.Patch, check.Tree); err != nil {
		return nil, err
	}
	landings := len(r.run.Merges)
	for landings > 0 && r.run.Merges[landings-1].Commit != check.Commit {
		landings-- // a repair landed after this check
	}
	c, err := r.judge.FinalCase(ctx, r.run.Record, landings, check.Tree)
	c.Jobs = r.Jobs
	return []retrial{{recorded: check.Gates, passed: check.Passed(), Case: c}}, err
}

// recordedReviews answers review gates as the record has it: a model's opinion cannot be had again offline.
func recordedReviews(gates []record.GateResult) func(context.Context, string, workspace.Version) (string, error) {
	reviews := slices.DeleteFunc(slices.Clone(gates), func(gate record.GateResult) bool { return gate.Type != evidence.Review })
	return func(context.Context, string, workspace.Version) (string, error) {
		if len(reviews) == 0 {
			return "", nil
		}
		review := reviews[0]
		if len(reviews) > 1 {
			reviews = reviews[1:]
		}
		return evidence.ReviewAnswer(review.Outcome), nil
	}
}
