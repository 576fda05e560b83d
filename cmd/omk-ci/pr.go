package main

import (
	"context"
	"fmt"
	"os"

	"omk-ci/reporters/github"
	"omk-ci/runner/history"
	"omk-ci/runner/propose"
)

type prCmd struct {
	runArg
	Branch string `placeholder:"NAME" help:"The branch to push (omk/pr/ and the spec's name)."`
	Base   string `placeholder:"BRANCH" help:"The branch to merge into (the one that is checked out, or else the default branch)."`
	Title  string `placeholder:"TEXT" help:"The title (the goal's first line)."`
	Closes uint   `placeholder:"N" help:"An issue that merging closes."`
	Remote string `default:"origin" placeholder:"NAME" help:"The git remote of GITHUB_REPOSITORY (${default})."`
	artifactFlag
	jsonFlag
}

func (*prCmd) Help() string {
	return `Example:

  GITHUB_TOKEN=TOKEN GITHUB_REPOSITORY=OWNER/NAME omk-ci pr run.tar.zst

It pushes only a pass, and never over a person's commits.
Exit codes: 0 done, or nothing to propose; 1 the run failed; 2 bad input; 3 not pushed or not opened.`
}

func (c *prCmd) Run(ctx context.Context) error {
	ctx = untilSignal(ctx)
	return c.with(func(run *history.Run) error {
		result, err := propose.Run(ctx, run, propose.Options{
			Remote: c.Remote, Branch: c.Branch, Base: c.Base, Title: c.Title, Closes: int(c.Closes), Artifacts: c.ArtifactURL,
		})
		if err != nil {
			return err
		}
		warnOf(github.CurrentStep(os.Stderr).SetOutputs(map[string]string{"pr-url": result.URL}))
		switch {
		case c.JSON:
			return printJSON(result)
		case result.Commit == "":
			fmt.Println("The run changed nothing, so there is nothing to propose.")
		default:
			printSafely(os.Stdout, fmt.Sprintf("%s pull request #%d from %s: %s", verb(result.Posted), result.Number, result.Branch, result.URL))
		}
		return nil
	})
}
