package main

import (
	"os"

	"omk-ci/reporters/console"
	"omk-ci/runner/history"
)

type runsCmd struct{ jsonFlag }

func (*runsCmd) Help() string {
	return "Example:\n\n  omk-ci runs --json"
}

func (c *runsCmd) Run() error {
	entries := append([]history.Entry{}, history.List()...)
	if c.JSON {
		return printJSON(entries)
	}
	return history.WriteTable(console.NewSafeWriter(os.Stdout), entries)
}
