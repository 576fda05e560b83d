package planner

import (
	"context"
	"slices"
	"strconv"

	"github.com/sourcegraph/conc/iter"

	"omk-ci/evidence"
	"omk-ci/runner/attempt"
	"omk-ci/runner/prompt"
)

// attack has one critic for each angle study the plan alone, and returns all that they found.
func (p *Planner) attack(ctx context.Context, plan string) ([]string, error) {
	angles := prompt.CriticAngles()
	findings, err := iter.Mapper[string, []string]{MaxGoroutines: p.Jobs}.MapErr(angles, func(angle *string) ([]string, error) {
		_, findings, err := p.criticise(ctx, "critic-"+strconv.Itoa(slices.Index(angles, *angle)+1), plan, *angle)
		return findings, err
	})
	return slices.Concat(findings...), err
}

func (p *Planner) criticise(ctx context.Context, helper, plan, angle string) (approved bool, findings []string, err error) {
	answer, err := p.Starter.Consult(ctx, attempt.Question{
		Helper: helper, Role: "reviewer", Prompt: prompt.Critique(p.Job.Spec.Goal, plan, angle), About: p.Starter.Pool.Base,
	})
	verdict := evidence.ParseReview(answer)
	if !verdict.Passed && len(verdict.Findings) == 0 {
		verdict.Findings = []string{answer} // criticism in another form is still criticism
	}
	return verdict.Passed, verdict.Findings, err
}
