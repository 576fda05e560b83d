package main

import (
	"context"
	"fmt"
	"os"

	"omk-ci/evidence/record"
	"omk-ci/reporters/console"
	"omk-ci/reporters/graph"
	"omk-ci/runner"
	"omk-ci/runner/job"
)

type planCmd struct {
	sourceFlags
	Format string `enum:"text,yaml,mermaid" default:"text" help:"text, yaml (a spec to edit and run) or mermaid."`
	runFlags
	workFlags
}

func (*planCmd) Help() string {
	return `Examples:

  omk-ci plan --spec tasks.md
  omk-ci plan --goal "Add rate limits" --format yaml > limits.yaml`
}

func (c *planCmd) Run(ctx context.Context) error {
	ctx = untilSignal(ctx)
	progress := console.New(os.Stderr)
	options := c.options(c.apply(c.request()))
	options.Watcher = watcher{progress}
	result, err := runner.Plan(ctx, options)
	progress.Close()
	if err != nil {
		return err
	}
	if result.Record != nil && result.Record.Verdict != record.VerdictPass {
		printResult(result, c.JSON)
		return exitWith(ctx, result.Record.Verdict)
	}
	warnings := console.NewSafeWriter(os.Stderr)
	for _, warning := range result.Job.Warnings {
		fmt.Fprintln(warnings, "omk-ci:", warning)
	}
	return c.print(result.Job)
}

func (c *planCmd) print(planned *job.Job) error {
	tasks, redactor := planned.Graph(), runner.Redactor(planned.Spec.Secrets)
	for i := range tasks {
		tasks[i].Title = redactor.String(tasks[i].Title)
	}
	switch {
	case c.JSON:
		return printJSON(record.PlanStateOf(tasks))
	case c.Format == "yaml":
		text, err := planned.Export().YAML()
		fmt.Printf("%s", text)
		return err
	case c.Format == "mermaid":
		fmt.Print(graph.Mermaid(tasks))
	default:
		fmt.Fprint(console.NewSafeWriter(os.Stdout), graph.Text(tasks))
	}
	return nil
}
