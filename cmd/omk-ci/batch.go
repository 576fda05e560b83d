package main

import (
	"context"
	"errors"
	"os"

	"omk-ci/batch"
	"omk-ci/reporters/console"
	"omk-ci/runner/spec"
)

type batchCmd struct {
	Run   batchRunCmd   `cmd:"" default:"withargs" help:"Try a suite of specs many times, and decide on the pass rates (also plain batch)."`
	Merge batchMergeCmd `cmd:"" help:"Decide on all shards of a batch."`
	Mine  batchMineCmd  `cmd:"" help:"Turn a repository's history into a suite."`
}

func (*batchCmd) Help() string {
	return `With no subcommand it is "batch run", whose help explains these flags:

  omk-ci batch --suite FILE [--out DIR] [--jobs N] [--trials N] [--shard I/N] [--baseline FILE] [--json]`
}

type batchRunCmd struct {
	Suite  string  `required:"" placeholder:"FILE" help:"The cases, variants and trials, in YAML or JSON."`
	Out    string  `placeholder:"DIR" help:"Where results and trials go. The same folder again goes on where it stopped."`
	Jobs   int     `short:"j" default:"4" placeholder:"N" help:"How many workers run at once, over all trials (${default})."`
	Trials *int    `placeholder:"N" help:"How often to try each case, in place of the suite's number."`
	Shard  *string `placeholder:"I/N" help:"Run only this part of the trials, counted from 1."`
	baselineFlag
	agentFlags
	sandboxFlag
	jsonFlag
	Archive string `enum:"full,thin,none" default:"full" help:"Each trial's archive: full, thin (no base tree) or none."`
}

type baselineFlag struct {
	Baseline string `placeholder:"FILE" help:"An earlier batch's results.json or folder. Doing worse than it fails."`
}

func (*batchRunCmd) Help() string {
	return `Examples:

  omk-ci batch --suite nightly.yaml --out results --baseline last-night.json
  omk-ci batch --suite nightly.yaml --out shard-1 --shard 1/4

Exit codes: 0 pass or a finished shard, 1 fail, 2 bad input, 3 error, 130 or 143 cancelled.`
}

func (c *batchRunCmd) Validate() error {
	if c.Jobs < 1 || c.Trials != nil && *c.Trials < 1 {
		return errors.New("--jobs and --trials must be at least 1")
	}
	return nil
}

func (c *batchRunCmd) Run(ctx context.Context) (err error) {
	options := batch.Options{
		Suite: c.Suite, Out: c.Out, Jobs: c.Jobs, Baseline: c.Baseline, Sandbox: c.Sandbox, Archive: c.Archive, Version: version(),
		Agent: spec.Agent{Command: c.AgentCommand, Model: c.Model}, ModelScript: c.ModelScript,
	}
	if c.Trials != nil {
		options.Trials = *c.Trials
	}
	if c.Shard != nil {
		if options.Shard, err = batch.ParseShard(*c.Shard); err != nil {
			return refuse(err)
		}
	}
	ctx, progress := untilSignal(ctx), console.NewBatch(os.Stderr)
	options.Watcher = progress
	result, err := batch.Run(ctx, options)
	if progress.Close(); err != nil {
		return refuse(err)
	}
	return reportBatch(ctx, result, c.JSON)
}

// reportBatch prints a batch that has ended, and gives its exit code. A closed stdout does not change that.
func reportBatch(ctx context.Context, result batch.Result, asJSON bool) error {
	warnOf(workflowStep(asJSON).ReportBatch(result.Batch, result.Dir))
	summary := os.Stdout
	if asJSON {
		summary = os.Stderr
		_ = printJSON(result.Batch)
	}
	console.BatchSummary(summary, result.Batch, result.Dir)
	return exitWith(ctx, result.Verdict)
}
