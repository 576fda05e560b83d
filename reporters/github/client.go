package github

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	rest "github.com/google/go-github/v60/github"
	"github.com/hashicorp/go-retryablehttp"

	"omk-ci/evidence/record"
	"omk-ci/evidence/redact"
	"omk-ci/reporters/wording"
)

// patience bounds one posting, waits included. A cancelled job has five minutes for its last steps.
const patience = 4 * time.Minute

// Client talks to one repository.
type Client struct {
	Env
	retrier  *retryablehttp.Client
	redactor *redact.Redactor
}

// NewClient returns a client for the repository of env.
func NewClient(env Env) *Client {
	return &Client{Env: env, retrier: newRetrier(), redactor: redact.New(env.Token)}
}

// api returns a new go-github client each time: one that has seen a spent rate limit refuses to send,
// where the retrier would wait.
func (c *Client) api() *rest.Client {
	api := rest.NewClient(c.retrier.StandardClient()).WithAuthToken(c.Token)
	api.BaseURL = c.API
	return api
}

// DefaultBranch is where pull requests go unless told otherwise.
func (c *Client) DefaultBranch(ctx context.Context) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	repository, _, err := c.api().Repositories.Get(ctx, c.Owner, c.Repo)
	return repository.GetDefaultBranch(), c.explain(err, "find the default branch", "`contents: read`")
}

// refusal returns GitHub's answer if it is an error and no rate limit.
func refusal(err error) (status int, message string) {
	answer, ok := errors.AsType[*rest.ErrorResponse](err)
	if !ok {
		return 0, ""
	}
	parts := []string{answer.Message}
	for _, detail := range answer.Errors {
		parts = append(parts, wording.Join(" ", detail.Field, detail.Message))
	}
	return answer.Response.StatusCode, wording.Join(": ", parts...)
}

// explain turns an error of the API into one line with the cause and the cure.
func (c *Client) explain(err error, action, permission string) error {
	if err == nil {
		return nil
	}
	status, message := refusal(err)
	fail := func(class record.Class, cause, cure string) error {
		cause = wording.Line(c.redactor.String(cause), 300)
		return record.Failuref(class, "could not %s: %s; %s", action, cause, cure)
	}
	said := wording.Join(": ", "GitHub answered "+http.StatusText(status), message)
	if limit, ok := errors.AsType[*rateLimitError](err); ok {
		return fail(record.ClassQuota, limit.Error(), "run this again then")
	}
	switch {
	case status == http.StatusUnauthorized:
		return fail(record.ClassAuth, said, "GITHUB_TOKEN is wrong or has expired, so replace it")
	case strings.Contains(message, "not permitted to create or approve"):
		return fail(record.ClassAuth, said, `turn on "Allow GitHub Actions to create and approve pull requests" in the repository's Actions settings`)
	case status == http.StatusForbidden:
		return fail(record.ClassAuth, said, "give the job the permission "+permission+" (a fork's token is always read-only)")
	case status == http.StatusNotFound:
		return fail(record.ClassAuth, said, "check that it exists in "+c.Owner+"/"+c.Repo+", that the token may see it, and GITHUB_API_URL")
	case status != 0 && status < http.StatusInternalServerError:
		return fail(record.ClassProvider, said, "mend that and run this again")
	case status == 0:
		said = c.API.Host + " gave no usable answer: " + innermost(err).Error()
	}
	return fail(record.ClassProvider, said, "run this again once the API at GITHUB_API_URL is up")
}

// innermost drops the addresses that each HTTP client has put before an error.
func innermost(err error) error {
	if outer, ok := errors.AsType[*url.Error](err); ok {
		return innermost(outer.Err)
	}
	return err
}
