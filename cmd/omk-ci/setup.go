package main

import (
	"fmt"

	"omk-ci/runner/hook"
)

type setupCmd struct {
	Remove  bool `help:"Take the hooks and skills out again."     xor:"action"`
	NoModes bool `help:"Install hooks that ignore mode keywords." xor:"action"`
	jsonFlag
}

func (setupCmd) Help() string {
	return "Examples:\n\n  omk-ci setup\n  omk-ci setup --remove"
}

func (c setupCmd) Run() error {
	home, err := hook.KimiHome()
	if err != nil {
		return err
	}
	var changes *hook.Changes
	if c.Remove {
		changes, err = hook.Remove(home)
	} else {
		changes, err = hook.Install(home, hook.Handler{NoModes: c.NoModes})
	}
	if err != nil {
		return err
	}
	if c.JSON {
		return printJSON(changes)
	}
	fmt.Print(changes)
	return nil
}
