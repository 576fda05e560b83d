package main

import (
	"os"

	"omk-ci/batch"
	"omk-ci/reporters"
	"omk-ci/runner/history"
)

type reportCmd struct {
	runArg
	Format string `enum:"junit,markdown,html,json" default:"markdown" help:"junit, markdown, html or json."`
	jsonFlag
}

func (*reportCmd) Help() string {
	return "RUN may also be the folder of a batch.\n\nExample:\n\n  omk-ci report run.tar.zst --format html > report.html"
}

func (c *reportCmd) Run() error {
	if c.JSON {
		c.Format = "json"
	}
	if batch.IsBatch(c.Ref) {
		stored, err := batch.Open(c.Ref)
		if err != nil {
			return err
		}
		return reporters.RenderBatch(c.Format, os.Stdout, stored.Batch)
	}
	return c.with(func(run *history.Run) error {
		if c.Format == "json" {
			return printJSON(run.Summary())
		}
		return reporters.Render(c.Format, os.Stdout, run.Record, run.Files())
	})
}
