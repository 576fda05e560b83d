package main

import (
	"context"

	"omk-ci/runner/job"
)

type verifyCmd struct {
	Spec string `placeholder:"FILE" help:"The spec whose final gates decide, read from the base (omk.yaml, or what init would detect)."`
	runFlags
}

func (*verifyCmd) Help() string {
	return `Examples:

  omk-ci verify --base main
  omk-ci verify --dirty --base HEAD --gate "go test ./..."

With no --base it compares with the base of the pull request, or else with the default branch.`
}

func (c *verifyCmd) Run(ctx context.Context) error {
	return runAndReport(ctx, c.options(job.Request{Kind: job.Verify, SpecPath: c.Spec}), c.JSON)
}
