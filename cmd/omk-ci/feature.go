package main

import (
	"context"

	"omk-ci/runner/job"
)

type featureCmd struct {
	Text string `arg:"" help:"The feature, in a sentence or two."`
	runFlags
	workFlags
}

func (*featureCmd) Help() string {
	return `Example:

  omk-ci feature "Let users export their notes as CSV"

The three documents are part of the result, under specs/NNN-name/.`
}

func (c *featureCmd) Run(ctx context.Context) error {
	return runAndReport(ctx, c.options(c.apply(job.Request{Kind: job.FromFeature, Goal: c.Text})), c.JSON)
}
