package gateway

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"omk-ci/evidence/record"
)

func TestTheProviderGetsTheKeyAndNoSecret(t *testing.T) {
	g := before(t, func(n int32, w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		got := fmt.Sprint(r.URL.Path, " ", r.Header.Get("Authorization"), " ", string(body))
		if want := "/v1/chat/completions Bearer " + dummyKey + ` {"messages":["a [REDACTED]","[REDACTED]"],"model":"m"}`; got != want {
			t.Errorf("the provider got %s", got)
		}
		done(n, w, r)
	})
	session := open(t, g, Attempt{})
	if status, body := ask(t, session, "a "+dummySecret, dummyKey); status != http.StatusOK || body != doneStream {
		t.Errorf("got %d %s", status, body)
	}
	must(t, session.Close())
	if status, _ := ask(t, session); status != http.StatusUnauthorized {
		t.Errorf("a token gave %d after its attempt", status)
	}
}

func TestAReplyStreamsAndCloseDoesNotWaitForItsEnd(t *testing.T) {
	session := open(t, before(t, func(_ int32, w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "data: {}\n\n")
		w.(http.Flusher).Flush()
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	}), Attempt{})
	if line, err := bufio.NewReader(post(t, session).Body).ReadString('\n'); line != "data: {}\n" {
		t.Errorf("got %q, %v", line, err)
	}
	must(t, session.Close())
	if !strings.Contains(session.Trouble(), "breaking off") {
		t.Errorf("the trouble is %q", session.Trouble())
	}
}

func TestTimeThatRunsOutInAWaitIsTheProvidersFault(t *testing.T) {
	asked := make(chan struct{})
	session := open(t, before(t, func(n int32, w http.ResponseWriter, _ *http.Request) {
		if w.WriteHeader(http.StatusTooManyRequests); n == 3 {
			close(asked)
		}
	}), Attempt{})
	var worker sync.WaitGroup
	worker.Go(func() { session.exchange(session.life, httptest.NewRecorder(), []byte("{}"), nil) })
	<-asked
	must(t, session.Close())
	worker.Wait()
	wantFailure(t, session.Stall(0), record.ClassProvider, "HTTP 429")
	must(t, session.Stall(time.Hour))
}

func TestAQuotaErrorInAStreamStopsTheAttempt(t *testing.T) {
	session := open(t, before(t, func(_ int32, w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `data: {"error":{"message":"insufficient balance"}}`+"\n\n")
	}), Attempt{})
	ask(t, session)
	wantFailure(t, session.Close(), record.ClassQuota, "insufficient balance")
}

func TestTheBudgetHoldsWithNoUsageFromTheProvider(t *testing.T) {
	session := open(t, before(t, func(_ int32, w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, strings.SplitAfter(doneStream, "\n\n")[0])
	}), Attempt{Budget: NewBudget(100, 0, nil, record.Usage{})})
	ask(t, session, strings.Repeat("word", 100))
	ask(t, session)
	wantFailure(t, session.Close(), record.ClassBudget, "108 used")
}

func TestProviderFailuresAreClassified(t *testing.T) {
	for _, c := range []struct {
		status  int
		body    string
		class   record.Class
		cause   string
		retried bool
	}{
		{401, `{"error":{"message":"bad key ` + dummyKey + `"}}`, record.ClassAuth, "bad key [REDACTED]); a key of a Kimi Code subscription needs KIMI_BASE_URL=" + subscriptionURL, false},
		{403, `{"error":{"message":"You've reached your usage limit"}}`, record.ClassQuota, "usage limit", false},
		{429, `{"error":{"type":"exceeded_current_quota_error"}}`, record.ClassQuota, "HTTP 429", false},
		{403, `{"error":{"message":"Insufficient balance"}}`, record.ClassQuota, "top it up", false},
		{429, `{"error":{"type":"rate_limit_reached_error","message":"request reached organization TPD rate limit"}}`, record.ClassQuota, "TPD", false},
		{401, `{"error":{"message":"Your model id does not exist"}}`, record.ClassAuth, "--model", false},
		{402, ``, record.ClassQuota, "HTTP 402", false},
		{404, `no such page`, record.ClassProvider, "check KIMI_BASE_URL", false},
		{307, ``, record.ClassProvider, "HTTP 307", false},
		{502, `<html>bad gateway`, record.ClassProvider, "HTTP 502: <html>bad gateway", true},
	} {
		session := open(t, before(t, func(n int32, w http.ResponseWriter, _ *http.Request) {
			if n > 1 && !c.retried {
				t.Errorf("%d was asked again", c.status)
			}
			w.Header().Set("Location", "/elsewhere")
			http.Error(w, c.body, c.status)
		}), Attempt{})
		if status, body := ask(t, session); status != http.StatusPaymentRequired || strings.Contains(body, dummyKey) {
			t.Errorf("%d reached the worker as %d %s", c.status, status, body)
		}
		wantFailure(t, session.Close(), c.class, c.cause)
	}
}

func TestPassingTroubleIsWaitedOut(t *testing.T) {
	session := open(t, before(t, func(n int32, w http.ResponseWriter, r *http.Request) {
		switch n {
		case 1:
			w.Header().Set("Retry-After", "3600")
			w.WriteHeader(http.StatusTooManyRequests)
		case 2:
			w.WriteHeader(http.StatusServiceUnavailable)
		case 3:
			panic(http.ErrAbortHandler)
		default:
			done(n, w, r)
		}
	}), Attempt{})
	if got := askReply(t, session); got.Text != "Done." {
		t.Errorf("got %+v", got)
	}
	must(t, session.Close())
}

func TestOneWorkersRateLimitHoldsBackTheOthers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, err := newProvider("http://127.0.0.1:1", dummyKey, nil)
		must(t, err)
		limited := &retries{provider: p, patience: p.rateLimit}
		limited.wait(0, 0, 0, &http.Response{StatusCode: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {"7"}}})
		began := time.Now()
		must(t, p.pause.await(t.Context()))
		if waited := time.Since(began); waited != 7*time.Second {
			t.Errorf("waited %s", waited)
		}
	})
}

func TestAttemptsShareABudget(t *testing.T) {
	g := before(t, done)
	for cure, budget := range map[string]*Budget{
		"budget.tokens": NewBudget(150, 0, nil, record.Usage{Input: 50}),
		"budget.usd":    NewBudget(0, 0.5, &record.Prices{Output: 100_000}, record.Usage{}),
	} {
		first, second := open(t, g, Attempt{Budget: budget}), open(t, g, Attempt{Budget: budget})
		askReply(t, first)
		must(t, first.Close())
		if status, _ := ask(t, second); status != http.StatusPaymentRequired {
			t.Errorf("%s: got %d", cure, status)
		}
		wantFailure(t, second.Close(), record.ClassBudget, cure)
	}
}

func TestStartRefusesBadSettings(t *testing.T) {
	for cause, config := range map[string]Config{
		"KIMI_API_KEY is not set": {BaseURL: "http://127.0.0.1:1"},
		"line break":              {BaseURL: "http://127.0.0.1:1", Key: "a\nb"},
		"KIMI_BASE_URL is not":    {BaseURL: "localhost:1", Key: dummyKey},
	} {
		_, err := Start(config)
		wantFailure(t, err, record.ClassPreflight, cause)
	}
}

func TestAConcurrencyLimitIsWaitedOut(t *testing.T) {
	session := open(t, before(t, func(n int32, w http.ResponseWriter, _ *http.Request) {
		if n == 1 {
			http.Error(w, `{"error":{"message":"You've reached your concurrent request limit."}}`, http.StatusForbidden)
		}
	}), Attempt{})
	if status, body := ask(t, session); status != http.StatusOK {
		t.Errorf("the worker got %d %s", status, body)
	}
}
