package main

import (
	"os"

	"omk-ci/reporters/console"
	"omk-ci/runner/history"
)

type statusCmd struct {
	runArg
	jsonFlag
}

func (*statusCmd) Help() string {
	return "Examples:\n\n  omk-ci status\n  omk-ci status run.tar.zst --json"
}

func (c *statusCmd) Run() error {
	return c.with(func(run *history.Run) error { return printStatus(run, c.JSON) })
}

func printStatus(run *history.Run, asJSON bool) error {
	if asJSON {
		return printJSON(run.Summary())
	}
	console.Summary(os.Stdout, run.Record, run.Folder())
	return nil
}
