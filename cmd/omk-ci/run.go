package main

import (
	"context"
	"os"

	"omk-ci/reporters/console"
	"omk-ci/runner"
)

type runCmd struct {
	sourceFlags
	Resume string `placeholder:"RUN" help:"Go on with a run: its id, latest, or an archive."`
	runFlags
	workFlags
}

func (*runCmd) Help() string {
	return `Examples:

  omk-ci run --goal "Fix the off-by-one in the pager"
  omk-ci run --spec omk.yaml --jobs 8
  omk-ci run --spec specs/001-login --gate "npm test"
  omk-ci run --resume latest

Exit codes: 0 pass, 1 fail, 2 bad input, 3 error, 130 or 143 cancelled.`
}

func (c *runCmd) Run(ctx context.Context) error {
	options := c.options(c.apply(c.request()))
	options.Resume = c.Resume
	return runAndReport(ctx, options, c.JSON)
}

// runAndReport is the whole of every command that makes a run.
func runAndReport(ctx context.Context, options runner.Options, asJSON bool) error {
	ctx = untilSignal(ctx)
	result, err := runWatched(ctx, options)
	if err != nil {
		return refuse(err)
	}
	warnOf(workflowStep(asJSON).Report(result.Record, result.Dir))
	printResult(result, asJSON)
	return exitWith(ctx, result.Record.Verdict)
}

func runWatched(ctx context.Context, options runner.Options) (runner.Result, error) {
	progress := console.New(os.Stderr)
	defer progress.Close()
	options.Watcher = watcher{progress}
	return runner.Run(ctx, options)
}

// printResult cannot fail: a closed stdout does not change a verdict.
func printResult(result runner.Result, asJSON bool) {
	summary := os.Stdout
	if asJSON {
		summary = os.Stderr
		_ = printJSON(result.Record.State(result.Dir))
	}
	console.Summary(summary, result.Record, result.Dir)
}

type watcher struct{ *console.Progress }

func (w watcher) Opened(dir string) { w.SetFiles(os.DirFS(dir)) }
