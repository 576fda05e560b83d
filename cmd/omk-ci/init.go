package main

import (
	"context"
	"fmt"

	"omk-ci/runner/scaffold"
	"omk-ci/runner/worktree"
)

type initCmd struct {
	Gate  []string `help:"A command that checks the work, in place of the detected one. Repeats."   placeholder:"CMD" sep:"none"`
	Setup []string `help:"A command that prepares a worktree, in place of the detected ones. Repeats." placeholder:"CMD" sep:"none"`
	Force bool     `help:"Replace files that exist."`
	jsonFlag
}

func (c initCmd) Run(ctx context.Context) error {
	source, err := worktree.Find(ctx, ".")
	if err != nil {
		return err
	}
	result, err := scaffold.Init(source.Top, scaffold.Options{Gates: c.Gate, Setup: c.Setup, Force: c.Force})
	if err != nil {
		return err
	}
	if c.JSON {
		return printJSON(result)
	}
	fmt.Print(result)
	return nil
}
