package main

import (
	"context"
	"fmt"
	"os"

	"omk-ci/reporters/console"
	"omk-ci/runner"
)

type doctorCmd struct {
	Spec string `placeholder:"FILE" help:"The spec or list to check for (omk.yaml, or else a goal)."`
	sandboxFlag
	jsonFlag
}

func (*doctorCmd) Help() string {
	return "Example:\n\n  omk-ci doctor --spec omk.yaml\n\nIt calls no model. It exits 3 if a run would lack something, marked ✗; – marks what is not needed."
}

func (c *doctorCmd) Run(ctx context.Context) error {
	diagnosis, err := runner.Diagnose(ctx, runner.Options{SpecPath: c.Spec, Dir: ".", Jobs: 1, Sandbox: c.Sandbox})
	if err == nil && c.JSON {
		err = printJSON(diagnosis)
	} else if err == nil {
		_, err = fmt.Fprint(console.NewSafeWriter(os.Stdout), diagnosis)
	}
	if err == nil && !diagnosis.OK {
		return exitError
	}
	return err
}
