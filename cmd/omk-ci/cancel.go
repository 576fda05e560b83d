package main

import (
	"fmt"
	"os"

	"omk-ci/runner/history"
)

type cancelCmd struct {
	runArg
	jsonFlag
}

func (*cancelCmd) Help() string {
	return "Example:\n\n  omk-ci cancel latest"
}

func (c *cancelCmd) Run() error {
	return c.with(func(run *history.Run) error {
		wasLive, err := run.Cancel()
		if err != nil {
			return err
		}
		if !wasLive {
			fmt.Fprintln(os.Stderr, "omk-ci: that run is not going, so there is nothing to cancel")
		}
		return printStatus(run, c.JSON)
	})
}
