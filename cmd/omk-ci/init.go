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

	GitHub bool   `name:"github" help:"Also write a workflow that verifies every pull request. An omk.yaml that exists is kept."`
	Action string `placeholder:"OWNER/omk-ci@REF" help:"Where that workflow finds omk-ci. Implies --github."`
	jsonFlag
}

func (initCmd) Help() string {
	return "Examples:\n\n  omk-ci init\n  omk-ci init --setup \"npm ci\" --gate \"npm test\""
}

func (c initCmd) Run(ctx context.Context) error {
	source, err := worktree.Find(ctx, ".")
	if err != nil {
		return err
	}
	result, err := scaffold.Init(source.Top, scaffold.Options{
		Gates: c.Gate, Setup: c.Setup, Force: c.Force, GitHub: c.GitHub || c.Action != "", Action: c.Action,
	})
	if err != nil {
		return err
	}
	if c.JSON {
		return printJSON(result)
	}
	fmt.Print(result)
	return nil
}
