package main

import (
	"os"

	"omk-ci/runner/hook"
)

type hookCmd struct {
	NoModes bool `help:"Ignore mode keywords, and keep the workflows."`
}

// Run never fails: Kimi takes exit 2 for a refusal of the user's prompt.
func (c hookCmd) Run() error {
	hook.Handler{NoModes: c.NoModes}.Serve(os.Stdin, os.Stdout, os.Stderr)
	return nil
}
