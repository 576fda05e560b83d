package github

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"strings"

	rest "github.com/google/go-github/v60/github"
)

// actionsBot is who a workflow's own token writes as. That token may not ask who it is.
const actionsBot = "github-actions[bot]"

// ErrReadOnly says that the token could not write, and that no setting of the workflow would change that.
var ErrReadOnly = errors.New("no comment was posted: the token of a pull request from a fork or Dependabot is read-only. " +
	"The verdict stands, and the report is in the job's summary")

// Comment is a text that replaces the last one with its key.
type Comment struct {
	Number int    // of the pull request or issue
	Key    string // any text
	Body   string // Markdown of at most BodyLimit bytes
	Author string // the token's login; asked of GitHub if empty
}

// Posted is a comment or pull request as GitHub now has it.
type Posted struct {
	Number  int    `json:"number"`
	URL     string `json:"url"`
	Created bool   `json:"created"`
	Warning string `json:"warning,omitempty"`
}

// marker is the first line of the comment with that key.
func marker(key string) string {
	sum := sha256.Sum256([]byte(key))
	return fmt.Sprintf("<!-- omk-ci %x -->", sum[:8])
}

// Comment edits the comment that has the key, or else writes it.
func (c *Client) Comment(ctx context.Context, comment Comment) (Posted, error) {
	posted := Posted{Number: comment.Number}
	text := &rest.IssueComment{Body: new(marker(comment.Key) + "\n" + c.redactor.String(comment.Body))}
	update := func(ctx context.Context) (bool, error) {
		id, err := c.findComment(ctx, &comment)
		if id == 0 {
			return false, err
		}
		edited, _, err := c.api().Issues.EditComment(ctx, c.Owner, c.Repo, id, text)
		if status, _ := refusal(err); status == http.StatusNotFound {
			return false, nil // deleted a moment ago
		}
		posted.URL = edited.GetHTMLURL()
		return true, err
	}
	create := func(ctx context.Context) error {
		created, _, err := c.api().Issues.CreateComment(ctx, c.Owner, c.Repo, comment.Number, text)
		posted.URL, posted.Created = created.GetHTMLURL(), true
		if login := created.GetUser().GetLogin(); login != "" && !strings.EqualFold(login, comment.Author) {
			posted.Warning = fmt.Sprintf("the token writes as %q, so the next run will not know this comment as its own: pass that name as --author", login)
		}
		return err
	}
	err := c.upsert(ctx, update, create)
	if status, _ := refusal(err); status == http.StatusForbidden && c.Event.ReadOnly {
		return Posted{}, ErrReadOnly
	}
	return posted, c.explain(err, fmt.Sprintf("comment on #%d", comment.Number), "`pull-requests: write`, or for an issue `issues: write`")
}

// findComment returns 0 if there is none. Anyone can paste a marker, so the author must match too.
func (c *Client) findComment(ctx context.Context, wanted *Comment) (id int64, err error) {
	if wanted.Author == "" {
		if wanted.Author, err = c.login(ctx); err != nil {
			return 0, err
		}
	}
	page := &rest.IssueListCommentsOptions{PerPage: 100}
	for {
		comments, response, err := c.api().Issues.ListComments(ctx, c.Owner, c.Repo, wanted.Number, page)
		if err != nil {
			return 0, err
		}
		for _, comment := range comments {
			if strings.EqualFold(comment.GetUser().GetLogin(), wanted.Author) && strings.HasPrefix(comment.GetBody(), marker(wanted.Key)) {
				return comment.GetID(), nil
			}
		}
		if response.NextPage <= page.Page {
			return 0, nil
		}
		page.Page = response.NextPage
	}
}

func (c *Client) login(ctx context.Context) (string, error) {
	user, _, err := c.api().Users.Get(ctx, "")
	if status, _ := refusal(err); status == http.StatusForbidden || status == http.StatusNotFound {
		return actionsBot, nil
	}
	return user.GetLogin(), err
}
