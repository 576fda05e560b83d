package main

import (
	"context"
	"fmt"
	"time"

	"omk-ci/runner/history"
)

type cleanCmd struct {
	Runs      []string      `arg:"" optional:"" name:"run" help:"The ids of the runs to remove (all)."`
	Keep      int           `placeholder:"N" help:"Spare the latest N runs."`
	OlderThan time.Duration `placeholder:"TIME" help:"Spare runs younger than this, such as 72h."`
	Force     bool          `help:"Also remove runs that hold the only copy of work that passed."`
	DryRun    bool          `short:"n" help:"Only say what would be removed."`
	jsonFlag
}

func (*cleanCmd) Help() string {
	return "Example:\n\n  omk-ci clean --keep 5\n\nIt never removes a live run or a branch."
}

func (c *cleanCmd) Run(ctx context.Context) error {
	swept, err := history.Clean(ctx, history.Sweep{Runs: c.Runs, Keep: c.Keep, OlderThan: c.OlderThan, Force: c.Force, DryRun: c.DryRun})
	if err != nil {
		return err
	}
	if c.JSON {
		return printJSON(swept)
	}
	verb := "removed"
	if c.DryRun {
		verb = "would remove"
	}
	for _, id := range swept.Removed {
		fmt.Println(verb, id)
	}
	for _, kept := range swept.Kept {
		fmt.Printf("kept %s: %s\n", kept.RunID, kept.Reason)
	}
	if len(swept.Removed)+len(swept.Kept) == 0 {
		fmt.Println("nothing to remove")
	}
	return nil
}
