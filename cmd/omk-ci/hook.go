package main

import (
	"os"

	"omk-ci/runner/hook"
)

type hookCmd struct {
	NoModes bool `help:"Ignore mode keywords, and keep the workflows."`
}

func (hookCmd) Help() string {
	return `Example:

  echo '{"hook_event_name": "UserPromptSubmit", "prompt": "ulw fix the pager"}' | omk-ci hook

Kimi calls it, once omk-ci setup has installed the hooks.`
}

// Run never fails: Kimi takes exit 2 for a refusal of the user's prompt.
func (c hookCmd) Run() error {
	hook.Handler{NoModes: c.NoModes}.Serve(os.Stdin, os.Stdout, os.Stderr)
	return nil
}
