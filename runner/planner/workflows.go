package planner

import (
	"context"
	"errors"
	"strings"

	"omk-ci/runner/job"
	"omk-ci/runner/prompt"
	"omk-ci/runner/prompt/mode"
)

// designRevisions bounds $ralplan.
const designRevisions = 2

// runWorkflows writes the documents that $deep-interview and $ralplan ask for. They become every task's context.
func (p *Planner) runWorkflows(ctx context.Context) error {
	goal := p.Job.Spec.Goal
	if p.Job.Runs(mode.DeepInterview) {
		text, err := p.write(ctx, "interview", "explorer", prompt.Interview(goal))
		if err != nil {
			return err
		}
		p.keep("context/"+job.Slug(goal)+".md", text)
	}
	if !p.Job.Runs(mode.Ralplan) {
		return nil
	}
	text, err := p.design(ctx)
	if err == nil {
		p.keep("plans/prd-"+job.Slug(goal)+".md", text)
	}
	return err
}

// design lets a reviewer's verdict stand in for the user's approval.
func (p *Planner) design(ctx context.Context) (text string, err error) {
	var findings []string
	for range designRevisions + 1 {
		if text, err = p.write(ctx, "design", "planner", prompt.Design(p.Job.Spec.Goal, p.context(), text, findings)); err != nil {
			return "", err
		}
		var approved bool
		if approved, findings, err = p.criticise(ctx, "design-review", text, ""); err != nil || approved {
			return text, err
		}
	}
	p.Starter.Pool.Log.Note("The reviewer had not approved the $ralplan design after %d revisions; the work follows the last one.", designRevisions)
	return text, nil
}

func (p *Planner) write(ctx context.Context, helper, role, request string) (string, error) {
	answer, err := p.insist(ctx, helper, role, requireText, func(string, string) string { return request })
	return prompt.DocumentOf(answer), err
}

func requireText(answer string) error {
	if prompt.DocumentOf(answer) == "" {
		return errors.New("the answer is empty")
	}
	return nil
}

func (p *Planner) keep(name, text string) {
	p.Starter.Pool.Log.Save("workers/"+name, text)
	p.Job.Documents = append(p.Job.Documents, prompt.Document{Path: name, Text: text})
}

func (p *Planner) context() string {
	var texts []string
	for _, document := range p.Job.Documents {
		texts = append(texts, document.Text)
	}
	return strings.Join(texts, "\n")
}
