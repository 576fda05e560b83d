package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"omk-ci/batch/mine"
	"omk-ci/reporters/wording"
)

type batchMineCmd struct {
	Repo    string   `default:"." type:"existingdir" placeholder:"DIR" help:"The repository (this one)."`
	Out     string   `default:"benchmark" placeholder:"DIR" help:"Where to write suite.yaml and its cases (${default})."`
	Range   string   `default:"HEAD" placeholder:"REVS" help:"The commit to walk back from, or a range such as v1.0..HEAD."`
	Commits int      `default:"500" placeholder:"N" help:"How many commits to look at, newest first (${default})."`
	Limit   int      `default:"50" placeholder:"N" help:"How many cases to keep (${default})."`
	Gate    []string `sep:"none" placeholder:"CMD" help:"The test command, in place of the detected one. Repeats; the first must fail before a commit."`
	Setup   []string `sep:"none" placeholder:"CMD" help:"A command that prepares a worktree, in place of the detected ones. Repeats."`
	Jobs    int      `short:"j" default:"4" placeholder:"N" help:"How many commits to test at once (${default})."`
	sandboxFlag
	jsonFlag
}

func (*batchMineCmd) Help() string {
	return `Example:

  omk-ci batch mine --limit 20
  omk-ci batch --suite benchmark/suite.yaml --trials 3

Exit codes: 0 a suite was written, 1 no commit was kept, 2 bad input, 3 error.`
}

func (c *batchMineCmd) Validate() error {
	if min(c.Jobs, c.Commits, c.Limit) < 1 {
		return errors.New("--jobs, --commits and --limit must be at least 1")
	}
	return nil
}

func (c *batchMineCmd) Run(ctx context.Context) error {
	ctx = untilSignal(ctx)
	result, err := mine.Run(ctx, mine.Options{
		Repo: c.Repo, Out: c.Out, Revisions: c.Range, Commits: c.Commits, Limit: c.Limit, Gates: c.Gate, Setup: c.Setup,
		Jobs: c.Jobs, Sandbox: c.Sandbox, Version: version(), OnCommit: printMined,
	})
	if err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	if c.JSON {
		err = printJSON(result)
	} else {
		fmt.Println(wording.Join(": ", fmt.Sprintf("kept %d of %s", len(result.Kept), wording.Count(len(result.Kept)+len(result.Dropped), "commit")), result.Suite))
	}
	if err == nil && len(result.Kept) == 0 {
		return exitFail
	}
	return err
}

func printMined(commit mine.Commit) {
	fate := "kept"
	if commit.Reason != "" {
		fate = "dropped, as " + wording.Line(commit.Reason, 240)
	}
	fmt.Fprintf(os.Stderr, "%s %s: %s\n", commit.ID, wording.Line(commit.Subject, 60), fate)
}
