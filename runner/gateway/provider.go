package gateway

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode"

	"github.com/hashicorp/go-retryablehttp"

	"omk-ci/evidence/record"
	"omk-ci/evidence/redact"
)

// Kimi has two services, and a key works at only one of them.
const (
	platformURL     = "https://api.moonshot.ai/v1"
	subscriptionURL = "https://api.kimi.com/coding/v1"
)

// provider is the real model.
type provider struct {
	base      *url.URL
	key       string
	redactor  *redact.Redactor
	client    *http.Client
	pause     *pause
	outage    patience
	rateLimit patience
}

func newProvider(baseURL, key string, redactor *redact.Redactor) (*provider, error) {
	if key = strings.TrimSpace(key); key == "" {
		return nil, errors.New("KIMI_API_KEY is not set: set it to your Kimi key, or run with --model-script or --agent-command")
	}
	if strings.ContainsFunc(key, unicode.IsControl) {
		return nil, errors.New("KIMI_API_KEY holds a line break or a control character: set it to the key alone")
	}
	base, err := url.Parse(cmp.Or(strings.TrimSpace(baseURL), platformURL))
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		return nil, errors.New("KIMI_BASE_URL is not an http or https address such as " + platformURL)
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = transport.MaxIdleConns
	transport.ResponseHeaderTimeout = 2 * time.Minute
	shared := &pause{Transport: transport}
	return &provider{
		base: base, key: key, redactor: redactor, pause: shared,
		client: &http.Client{
			Transport: shared,
			// The key goes to the configured address only.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
		outage:    patience{first: 250 * time.Millisecond, longest: 8 * time.Second, total: 15 * time.Second},
		rateLimit: patience{first: 500 * time.Millisecond, longest: 30 * time.Second, total: 2 * time.Minute},
	}, nil
}

func (p *provider) answer(ctx context.Context, body []byte, header http.Header) (*http.Response, error) {
	request, err := retryablehttp.NewRequestWithContext(ctx, http.MethodPost, p.base.JoinPath("chat/completions").String(), body)
	if err != nil {
		return nil, err
	}
	for name, values := range header {
		if name == "User-Agent" || name == "Accept" || strings.HasPrefix(name, "X-Msh-") { // these tell the service which client calls
			request.Header[name] = values
		}
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Authorization", "Bearer "+p.key)

	retries := retries{provider: p}
	response, err := retries.client().Do(request)
	if err != nil {
		if response != nil {
			response.Body.Close()
		}
		if ctx.Err() != nil && !retries.since.IsZero() {
			return nil, &stallError{time.Since(retries.since), retries.last}
		}
		if failed, ok := errors.AsType[*url.Error](err); ok {
			err = failed.Err
		}
		return nil, record.Failuref(record.ClassProvider, "cannot reach the model at %s: %v; check KIMI_BASE_URL", p.base.Redacted(), err)
	}
	if failure := p.classify(response); failure != nil {
		response.Body.Close()
		return nil, failure
	}
	return response, nil
}

// classify returns the failure that a response stands for, or nil if it is for the worker to see.
func (p *provider) classify(response *http.Response) *record.Failure {
	status := response.StatusCode
	if status == http.StatusOK {
		return nil
	}
	problem := peekError(response)
	problem.Message = p.redactor.String(problem.Message) // before it is cut short, perhaps in the middle of the key
	switch {
	case problem.isQuota() || status == http.StatusPaymentRequired:
		return problem.quotaFailure(status)
	case problem.isContextLimit():
		return nil
	case isTransient(status) || problem.isConcurrencyLimit():
		return record.Failuref(record.ClassProvider, "the model at %s keeps failing (%s); try again later", p.base.Redacted(), problem.describe(status))
	case problem.isAboutModel():
		return record.Failuref(record.ClassAuth, "this key cannot use the model (%s); name another with --model", problem.describe(status))
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return record.Failuref(record.ClassAuth, "%s refused KIMI_API_KEY (%s); %s", p.base.Redacted(), problem.describe(status), p.otherService())
	case status < http.StatusBadRequest || status == http.StatusNotFound:
		return record.Failuref(record.ClassProvider, "%s gave no completion (%s); check KIMI_BASE_URL and the model's name", p.base.Redacted(), problem.describe(status))
	}
	return nil
}

func (p *provider) otherService() string {
	if strings.Contains(p.base.Path, "/coding") {
		return "a key of the API platform needs KIMI_BASE_URL=" + platformURL
	}
	return "a key of a Kimi Code subscription needs KIMI_BASE_URL=" + subscriptionURL
}

func isTransient(status int) bool {
	return status >= http.StatusInternalServerError ||
		status == http.StatusTooManyRequests || status == http.StatusRequestTimeout || status == http.StatusConflict
}

// peekError reads a response's error, and leaves the body to be read again.
func peekError(response *http.Response) apiError {
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxError)) // what arrived will do for a message
	response.Body.Close()
	response.Body = io.NopCloser(bytes.NewReader(body))
	return parseError(body)
}
