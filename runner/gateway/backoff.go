package gateway

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"sync"
	"time"

	"github.com/hashicorp/go-retryablehttp"
)

// patience is how long a kind of trouble is waited out: the first wait, the longest, and all together.
type patience struct{ first, longest, total time.Duration }

// retries decides about the tries of one request.
type retries struct {
	provider *provider
	patience patience
	since    time.Time // the first failure
	last     string    // what the latest was
}

func (r *retries) client() *retryablehttp.Client {
	return &retryablehttp.Client{
		HTTPClient:   r.provider.client,
		RetryMax:     math.MaxInt, // time ends the tries, not their number
		CheckRetry:   r.check,
		Backoff:      r.wait,
		ErrorHandler: retryablehttp.PassthroughErrorHandler,
	}
}

func (r *retries) check(ctx context.Context, response *http.Response, err error) (bool, error) {
	limited := false
	if err != nil {
		if again, err := retryablehttp.DefaultRetryPolicy(ctx, response, err); !again {
			return false, err
		}
		r.last = "no connection"
	} else {
		if response.StatusCode == http.StatusOK {
			return false, nil
		}
		problem := peekError(response)
		limited = response.StatusCode == http.StatusTooManyRequests || problem.isConcurrencyLimit()
		if problem.isQuota() || !limited && !isTransient(response.StatusCode) {
			return false, nil
		}
		r.last = fmt.Sprintf("HTTP %d", response.StatusCode)
	}
	// A rate limit extends the patience for good, so that alternating trouble still comes to an end.
	if r.since.IsZero() {
		r.since, r.patience = time.Now(), r.provider.outage
	}
	if limited {
		r.patience = r.provider.rateLimit
	}
	return time.Since(r.since) < r.patience.total, nil
}

// wait holds back every worker's requests, this one's among them.
func (r *retries) wait(_, _ time.Duration, try int, response *http.Response) time.Duration {
	wait := retryablehttp.DefaultBackoff(r.patience.first, r.patience.longest, try, response) // it obeys Retry-After
	wait = min(max(wait, r.patience.first), r.patience.longest)
	r.provider.pause.extend(wait)
	return wait + rand.N(wait/8+1) // spread out, or they would all come back at once
}

// stallError ends a request that was given up while the provider kept failing.
type stallError struct {
	length time.Duration
	last   string
}

func (e *stallError) Error() string {
	return fmt.Sprintf("the model kept failing (%s) for %s, until the worker's time was up; try again later", e.last, e.length.Round(time.Second))
}

// pause is a transport that sends nothing while the provider is to be left alone.
type pause struct {
	*http.Transport
	mu    sync.Mutex
	until time.Time
}

func (p *pause) extend(wait time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if until := time.Now().Add(wait); until.After(p.until) {
		p.until = until
	}
}

func (p *pause) await(ctx context.Context) error {
	p.mu.Lock()
	wait := time.Until(p.until)
	p.mu.Unlock()
	select {
	case <-time.After(wait):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (p *pause) RoundTrip(request *http.Request) (*http.Response, error) {
	if err := p.await(request.Context()); err != nil {
		return nil, err
	}
	return p.Transport.RoundTrip(request)
}
