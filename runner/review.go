package runner

import (
	"bytes"
	"context"
	"strings"

	"omk-ci/evidence"
	"omk-ci/evidence/protect"
	"omk-ci/runner/attempt"
	"omk-ci/runner/prompt"
	"omk-ci/runner/workspace"
)

// reviewer returns how a review gate asks about a change from a version, which was meant to do what request says.
func (r *run) reviewer(helper, request string, from workspace.Version) func(context.Context, string, workspace.Version) (string, error) {
	return func(ctx context.Context, question string, change workspace.Version) (string, error) {
		if veto, stands := r.standingVeto(change.Tree); stands {
			return veto, nil
		}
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
		ask := func(malformed string) (string, error) {
			goal := strings.TrimSpace(r.job.Spec.Goal + "\n\n" + request)
			return r.starter.Consult(ctx, attempt.Question{
				Helper: helper, Role: "reviewer", About: change,
				Prompt: prompt.Review(prompt.ReviewRequest{Goal: goal, Question: question, Diff: diff.String(), Malformed: malformed}),
			})
		}
		answer, err := ask("")
		// No repair could mend the form of an approval. If its author cannot either, it is none.
		if err == nil && evidence.IsGarbledApproval(answer) {
			if again, err := ask(answer); err == nil {
				return again, nil
			}
		}
		return answer, err
	}
}

// standingVeto keeps a resumed run from asking about one tree until some reviewer approves.
func (r *run) standingVeto(tree string) (answer string, stands bool) {
	for _, check := range r.log.Record().Checks {
		for _, gate := range check.Gates {
			if check.Tree == tree && evidence.IsVeto(gate) {
				return evidence.ReviewAnswer(gate.Outcome), true
			}
		}
	}
	return "", false
}
