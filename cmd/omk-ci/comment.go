package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"omk-ci/batch"
	"omk-ci/reporters/github"
	"omk-ci/runner/history"
)

type commentCmd struct {
	runArg
	PR     uint   `name:"pr" placeholder:"N" help:"The pull request or issue (that of the workflow's event)."`
	Key    string `placeholder:"TEXT" help:"Keeps this comment apart from those of other jobs with the same spec name."`
	Author string `placeholder:"LOGIN" help:"Who the token writes as. Needed only for a GitHub App's token."`
	artifactFlag
	jsonFlag
}

type artifactFlag struct {
	ArtifactURL string `name:"artifact-url" placeholder:"URL" help:"Where the archive was uploaded, for a link."`
}

func (*commentCmd) Help() string {
	return `Example:

  GITHUB_TOKEN=TOKEN GITHUB_REPOSITORY=OWNER/NAME omk-ci comment --pr 12

RUN may be the folder of a batch. It also reads GITHUB_API_URL and GITHUB_EVENT_PATH.
Exit codes: 0 posted, whatever the verdict, or a fork's read-only token; 2 bad input; 3 not posted.`
}

func (c *commentCmd) Run(ctx context.Context) error {
	if batch.IsBatch(c.Ref) {
		stored, err := batch.Open(c.Ref)
		if err != nil {
			return err
		}
		return c.post(ctx, "batch\n"+stored.Name, func(env github.Env) string { return env.BatchBody(stored.Batch, c.ArtifactURL) })
	}
	return c.with(func(run *history.Run) error {
		return c.post(ctx, run.Run.Name, func(env github.Env) string { return env.Body(run.Record, run.Files(), c.ArtifactURL) })
	})
}

// post keeps one comment for each name.
func (c *commentCmd) post(ctx context.Context, name string, body func(github.Env) string) error {
	env, err := github.ReadEnv()
	if err != nil {
		return err
	}
	number := cmp.Or(int(c.PR), env.Event.PullRequest)
	if number == 0 {
		return errors.New("there is no pull request to comment on: run this on a pull_request event, or name one with --pr N")
	}
	comment := github.Comment{Number: number, Key: name + "\n" + c.Key, Body: body(env), Author: c.Author}
	posted, err := github.NewClient(env).Comment(ctx, comment)
	if errors.Is(err, github.ErrReadOnly) {
		posted.Warning = err.Error()
	} else if err != nil {
		return err
	}
	if posted.Warning != "" {
		warn(posted.Warning)
	}
	warnOf(github.CurrentStep(os.Stderr).SetOutputs(map[string]string{"comment-url": posted.URL}))
	if c.JSON {
		return printJSON(posted)
	}
	if posted.Number != 0 {
		printSafely(os.Stdout, fmt.Sprintf("%s the comment on #%d: %s", verb(posted), number, posted.URL))
	}
	return nil
}

func verb(posted github.Posted) string {
	if posted.Created {
		return "Created"
	}
	return "Updated"
}
