// Package planner turns a goal into tasks, by asking read-only workers.
//
// A plan is validated like any spec and can only add to the job: see spec.Adopt.
package planner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"omk-ci/evidence"
	"omk-ci/evidence/glob"
	"omk-ci/evidence/protect"
	"omk-ci/evidence/record"
	"omk-ci/runner/attempt"
	"omk-ci/runner/job"
	"omk-ci/runner/prompt"
	"omk-ci/runner/prompt/mode"
	"omk-ci/runner/spec"
)

// corrections is how often a refused answer goes back to its author.
const corrections = 2

// Planner plans one job.
type Planner struct {
	Starter *attempt.Starter
	Job     *job.Job
	Jobs    int

	given spec.Spec // the user's, which each draft starts from
}

// Plan gives the job its tasks.
func (p *Planner) Plan(ctx context.Context) error {
	if err := p.runWorkflows(ctx); err != nil {
		return err
	}
	if p.Job.Kind == job.FromFeature {
		return p.writeFeature(ctx)
	}
	p.given = *p.Job.Spec
	request := prompt.PlanRequest{
		Goal: p.Job.Spec.Goal, Context: p.context(), Roles: p.Job.Roles.Names(),
		Gates: job.VisibleLabels(p.Job.Spec.Gates), Wide: p.Job.HasMode(mode.Team),
	}
	plan, err := p.draft(ctx, request)
	if err != nil || !p.Job.HasMode(mode.Hyperplan) {
		return err
	}
	if request.Critiques, err = p.attack(ctx, plan); err != nil || len(request.Critiques) == 0 {
		return err
	}
	request.Previous = plan
	_, err = p.draft(ctx, request)
	return err
}

func (p *Planner) draft(ctx context.Context, request prompt.PlanRequest) (string, error) {
	return p.insist(ctx, "planner", "planner", p.adopt, func(refused, problem string) string {
		if problem != "" {
			request.Previous, request.Problem = refused, problem
		}
		return prompt.Plan(request)
	})
}

func (p *Planner) adopt(answer string) error {
	plan, ok := prompt.LastFence(answer, "yaml", "yml", "json", "")
	if !ok {
		return errors.New("the answer has no fenced YAML block that holds `tasks`")
	}
	planned := p.given
	planned.Warnings = nil
	if err := planned.Adopt("plan", []byte(plan)); err != nil {
		return err
	}
	*p.Job.Spec, p.Job.Warnings = planned, planned.Warnings
	return cmp.Or(planned.CheckRoles(p.Job.Roles.Names()), p.checkGates())
}

// checkGates refuses a gate of the planner's that no honest work could pass.
func (p *Planner) checkGates() error {
	base := p.Starter.Pool.Files(p.Starter.Pool.Base)
	usersOwn := slices.Concat(p.given.Gates, p.given.Defaults.Gates)
	for gate := range p.Job.Gates() {
		if p.Job.NewProject || slices.ContainsFunc(usersOwn, func(own evidence.Gate) bool { return own.Command == gate.Command }) {
			continue
		}
		for _, file := range protect.MissingCheckers(base, gate.Command) {
			if !glob.Match(slices.Concat(p.given.MayChange, p.given.Defaults.MayChange), file) {
				return fmt.Errorf("a gate runs %s, which does not exist, and no task may write a gate's own script: "+
					"put the check in the gate's command, or in a test such as tests/test_NAME.sh", file)
			}
		}
	}
	return nil
}

// insist asks until an answer is accepted. ask writes the prompt, from the last answer and why it was refused.
func (p *Planner) insist(ctx context.Context, helper, role string, accept func(string) error,
	ask func(refused, problem string) string,
) (answer string, err error) {
	problem := ""
	for range corrections + 1 {
		answer, err = p.Starter.Consult(ctx, attempt.Question{
			Helper: helper, Role: role, Prompt: ask(answer, problem), About: p.Starter.Pool.Base, Accept: accept,
		})
		if err == nil {
			return answer, nil
		}
		failure := *record.Classify(err)
		if ctx.Err() != nil || !slices.Contains([]record.Class{record.ClassAgentExit, record.ClassTimeout}, failure.Class) {
			return "", located(failure, helper, "")
		}
		problem, err = failure.Cause, located(failure, helper, "no usable answer in three tries; the last: ")
	}
	return "", err
}

func located(failure record.Failure, helper, prefix string) error {
	failure.Task, failure.Cause = record.HelperPrefix+helper, prefix+failure.Cause
	return &failure
}
