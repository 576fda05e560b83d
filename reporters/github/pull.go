package github

import (
	"context"

	rest "github.com/google/go-github/v60/github"
)

// PullRequest proposes a branch of the same repository.
type PullRequest struct {
	Branch, Base string
	Title        string
	Body         string // Markdown of at most BodyLimit bytes
}

// Propose updates the open pull request of the branch, or else opens one.
func (c *Client) Propose(ctx context.Context, pull PullRequest) (posted Posted, err error) {
	title, body := new(c.redactor.String(pull.Title)), new(c.redactor.String(pull.Body))
	update := func(ctx context.Context) (bool, error) {
		open, _, err := c.api().PullRequests.List(ctx, c.Owner, c.Repo, &rest.PullRequestListOptions{State: "open", Head: c.Owner + ":" + pull.Branch})
		if len(open) == 0 {
			return false, err
		}
		posted.Number, posted.URL = open[0].GetNumber(), open[0].GetHTMLURL()
		edit := &rest.PullRequest{Title: title, Body: body, Base: &rest.PullRequestBranch{Ref: &pull.Base}}
		_, _, err = c.api().PullRequests.Edit(ctx, c.Owner, c.Repo, posted.Number, edit)
		return true, err
	}
	create := func(ctx context.Context) error {
		opened, _, err := c.api().PullRequests.Create(ctx, c.Owner, c.Repo, &rest.NewPullRequest{Title: title, Body: body, Head: &pull.Branch, Base: &pull.Base})
		posted = Posted{Number: opened.GetNumber(), URL: opened.GetHTMLURL(), Created: true}
		return err
	}
	err = c.upsert(ctx, update, create)
	return posted, c.explain(err, "open a pull request for the pushed branch "+pull.Branch, "`pull-requests: write`")
}
