package github

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"omk-ci/reporters/wording"
)

const (
	retries        = 3
	firstWait      = 500 * time.Millisecond
	requestTimeout = 30 * time.Second
)

func newRetrier() *retryablehttp.Client {
	client := retryablehttp.NewClient()
	client.Logger = nil
	client.HTTPClient.Timeout = requestTimeout
	client.RetryMax, client.RetryWaitMin = retries, firstWait
	client.CheckRetry, client.Backoff, client.ErrorHandler = shouldRetry, backoff, giveUp
	return client
}

// creating marks the context of a request that must not be repeated blindly.
type creating struct{}

// shouldRetry repeats any request that a rate limit turned away, for GitHub has stored nothing of it.
func shouldRetry(ctx context.Context, response *http.Response, err error) (bool, error) {
	if err == nil && isRateLimit(response) {
		limit := &rateLimitError{wait: limitWait(response, 0)}
		deadline, _ := ctx.Deadline()
		return time.Until(deadline) > limit.wait, limit
	}
	if ctx.Value(creating{}) != nil {
		return false, nil
	}
	return retryablehttp.DefaultRetryPolicy(ctx, response, err)
}

func backoff(first, most time.Duration, retry int, response *http.Response) time.Duration {
	if response != nil && response.StatusCode < http.StatusInternalServerError {
		return limitWait(response, retry)
	}
	return retryablehttp.DefaultBackoff(first, most, retry, nil)
}

// giveUp hands the last answer on, so that the error can quote it.
func giveUp(response *http.Response, err error, _ int) (*http.Response, error) {
	if err != nil && response != nil {
		response.Body.Close()
		return nil, err
	}
	return response, err
}

type rateLimitError struct{ wait time.Duration }

func (e *rateLimitError) Error() string {
	return "GitHub's rate limit holds for another " + wording.Duration(e.wait)
}

// isRateLimit tells both kinds of limit from a missing permission, which is a 403 too.
func isRateLimit(response *http.Response) bool {
	if response.StatusCode != http.StatusForbidden {
		return response.StatusCode == http.StatusTooManyRequests
	}
	if response.Header.Get("Retry-After") != "" || response.Header.Get("X-Ratelimit-Remaining") == "0" {
		return true
	}
	body, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10)) // a torn body tells of no limit
	response.Body.Close()
	response.Body = io.NopCloser(bytes.NewReader(body))
	return bytes.Contains(bytes.ToLower(body), []byte("rate limit"))
}

// limitWait is the wait that GitHub's documentation asks for.
func limitWait(response *http.Response, retry int) time.Duration {
	if seconds, err := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	reset, err := strconv.ParseInt(response.Header.Get("X-Ratelimit-Reset"), 10, 64)
	if err == nil && response.Header.Get("X-Ratelimit-Remaining") == "0" {
		return max(time.Until(time.Unix(reset, 0)), 0) + time.Second // the clocks differ
	}
	return time.Minute << retry
}

// upsert updates what exists, or else creates it. GitHub can store a thing and still answer 5xx, so a
// create with no clear answer is never just repeated: upsert looks again first.
func (c *Client) upsert(ctx context.Context, update func(context.Context) (found bool, err error), create func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var unclear error
	for try := 0; ; try++ {
		if found, err := update(ctx); found || err != nil {
			return err
		}
		if try > retries {
			return unclear
		}
		if unclear = create(context.WithValue(ctx, creating{}, true)); !mayExist(unclear) {
			return unclear
		}
		select {
		case <-ctx.Done():
			return unclear
		case <-time.After(c.retrier.RetryWaitMin << try):
		}
	}
}

// mayExist reports whether a failed create leaves open that the thing is there.
func mayExist(err error) bool {
	if _, limited := errors.AsType[*rateLimitError](err); limited || err == nil {
		return false
	}
	status, message := refusal(err)
	return status == 0 || status >= http.StatusInternalServerError || strings.Contains(message, "already exists")
}
