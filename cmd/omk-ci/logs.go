package main

import (
	"context"
	"os"

	"omk-ci/reporters"
	"omk-ci/reporters/console"
	"omk-ci/runner/history"
)

type logsCmd struct {
	runArg
	Task   string `placeholder:"ID" help:"Only this task's logs; omk-final for the final check's."`
	Follow bool   `short:"f" help:"Go on until the run ends."`
	JSON   bool   `help:"Print one JSON object a line, for each piece of a log."`
}

func (*logsCmd) Help() string { return "Example:\n\n  omk-ci logs latest --task service --follow" }

func (c *logsCmd) Run(ctx context.Context) error {
	out := console.NewSafeWriter(os.Stdout)
	defer out.Close()
	take := history.PrintChunks(out)
	if c.JSON {
		take = func(chunk history.Chunk) error { return reporters.WriteJSONLine(os.Stdout, chunk) }
	}
	return c.with(func(run *history.Run) error { return run.Logs(ctx, c.Task, c.Follow, take) })
}
