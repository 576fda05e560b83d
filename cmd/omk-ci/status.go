package main

import (
	"os"
	"time"

	"omk-ci/evidence/record"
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
	if run.Verdict == record.VerdictRunning {
		run.Updated = time.Now() // a quiet worker makes no event
	}
	console.Summary(os.Stdout, run.Record, run.Folder())
	return nil
}
