package github

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"omk-ci/evidence/record"
	"omk-ci/reporters/github/githubtest"
	"omk-ci/reporters/internal/sample"
)

func connect(t *testing.T, token string) (*githubtest.Server, *Client) {
	server := githubtest.Start(t.TempDir())
	t.Cleanup(server.Close)
	t.Setenv("GITHUB_API_URL", server.API)
	t.Setenv("GITHUB_REPOSITORY", githubtest.Repository)
	t.Setenv("GITHUB_TOKEN", token)
	t.Setenv("GITHUB_EVENT_PATH", "")
	env, err := ReadEnv()
	if err != nil {
		t.Fatal(err)
	}
	client := NewClient(env)
	client.retrier.RetryWaitMin = time.Millisecond
	return server, client
}

func mustComment(t *testing.T, client *Client, body string) Posted {
	t.Helper()
	posted, err := client.Comment(t.Context(), Comment{Number: 7, Key: "key", Body: body})
	if err != nil {
		t.Fatal(err)
	}
	return posted
}

func requireOneComment(t *testing.T, server *githubtest.Server, body string) {
	t.Helper()
	if comments := server.Comments(); len(comments) != 1 || comments[0].Body != marker("key")+"\n"+body {
		t.Fatalf("comments: %+v, want one that says %q", comments, body)
	}
}

// onFirst hands the first request with the method to handle.
func onFirst(server *githubtest.Server, method string, handle func(http.ResponseWriter, *http.Request, http.Handler)) {
	var seen atomic.Bool
	server.Intercept = func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method == method && !seen.Swap(true) {
			handle(w, r, next)
		} else {
			next.ServeHTTP(w, r)
		}
	}
}

func TestCommentEditsOnlyItsOwnInALongThread(t *testing.T) {
	for token, other := range map[string]string{githubtest.Token: githubtest.Person, githubtest.PersonalToken: githubtest.Bot} {
		server, client := connect(t, token)
		server.AddComment(7, other, marker("key")+"\npasted")
		for range 125 {
			server.AddComment(7, githubtest.Bot, "> "+marker("key"))
			server.AddComment(7, githubtest.Person, marker("other key"))
		}
		first, second := mustComment(t, client, "first"), mustComment(t, client, "second")
		comments := server.Comments()
		if !first.Created || second.Created || first.Warning != "" || len(comments) != 252 || !strings.HasSuffix(comments[251].Body, "second") {
			t.Errorf("%+v, then %+v, and the thread ends with %+v", first, second, comments[len(comments)-1])
		}
	}
}

func TestUnclearCreateLeavesNoTwin(t *testing.T) {
	for name, handle := range map[string]func(http.ResponseWriter, *http.Request, http.Handler){
		"stored, then 502": func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			next.ServeHTTP(httptest.NewRecorder(), r)
			w.WriteHeader(http.StatusBadGateway)
		},
		"stored, then hung up": func(_ http.ResponseWriter, r *http.Request, next http.Handler) {
			next.ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		},
		"not stored": func(w http.ResponseWriter, _ *http.Request, _ http.Handler) { w.WriteHeader(http.StatusBadGateway) },
	} {
		t.Run(name, func(t *testing.T) {
			server, client := connect(t, githubtest.Token)
			onFirst(server, http.MethodPost, handle)
			mustComment(t, client, "once")
			requireOneComment(t, server, "once")

			server, client = connect(t, githubtest.Token)
			onFirst(server, http.MethodPost, handle)
			if posted, err := client.Propose(t.Context(), PullRequest{Branch: "b", Base: "main"}); err != nil || posted.Number != 1 || len(server.Pulls()) != 1 {
				t.Errorf("%+v, %v, with %+v", posted, err, server.Pulls())
			}
		})
	}
}

func TestCommentDeletedMeanwhileIsWrittenAgain(t *testing.T) {
	server, client := connect(t, githubtest.Token)
	onFirst(server, http.MethodPatch, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		server.DeleteComments()
		next.ServeHTTP(w, r)
	})
	mustComment(t, client, "first")
	mustComment(t, client, "second")
	requireOneComment(t, server, "second")
}

func TestRateLimitsAreWaitedOut(t *testing.T) {
	for _, method := range []string{http.MethodGet, http.MethodPost} {
		for _, status := range []int{http.StatusForbidden, http.StatusTooManyRequests} {
			server, client := connect(t, githubtest.PersonalToken)
			onFirst(server, method, func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
				w.Header().Set("Retry-After", "0")
				w.WriteHeader(status)
			})
			if posted := mustComment(t, client, "late"); posted.Warning != "" {
				t.Errorf("%s answered %d: %s", method, status, posted.Warning)
			}
			requireOneComment(t, server, "late")
		}
	}
}

func TestHowLongALimitHolds(t *testing.T) {
	reset := strconv.FormatInt(time.Now().Add(100*time.Second).Unix(), 10)
	for want, header := range map[time.Duration]http.Header{
		7 * time.Second:   {"Retry-After": {"7"}, "X-Ratelimit-Remaining": {"0"}, "X-Ratelimit-Reset": {reset}},
		100 * time.Second: {"X-Ratelimit-Remaining": {"0"}, "X-Ratelimit-Reset": {reset}},
		2 * time.Minute:   {"X-Ratelimit-Remaining": {"9"}, "X-Ratelimit-Reset": {reset}},
	} {
		body := io.NopCloser(strings.NewReader(`{"message": "You have exceeded a secondary rate limit."}`))
		response := &http.Response{StatusCode: http.StatusForbidden, Header: header, Body: body}
		if got := backoff(0, 0, 1, response); !isRateLimit(response) || got.Round(want) != want {
			t.Errorf("%v: waits %v, want %v", header, got, want)
		}
	}
}

func TestEachRefusalIsOneLineWithItsCure(t *testing.T) {
	for _, test := range []struct {
		status        int
		message, wait string
		class         record.Class
		cure          string
	}{
		{401, "Bad credentials " + githubtest.Token, "", record.ClassAuth, "replace it"},
		{403, "Resource not accessible by integration", "", record.ClassAuth, "pull-requests: write"},
		{403, "GitHub Actions is not permitted to create or approve pull requests.", "", record.ClassAuth, "Actions settings"},
		{403, "API rate limit exceeded", "3000", record.ClassQuota, "another 50m"},
		{404, "Not Found", "", record.ClassAuth, "acme/app"},
		{503, "down\n::error::x", "", record.ClassProvider, "is up"},
	} {
		server, client := connect(t, githubtest.Token)
		server.Intercept = func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
			w.Header().Set("Retry-After", test.wait)
			w.WriteHeader(test.status)
			fmt.Fprintf(w, `{"message": %q}`, test.message)
		}
		_, err := client.Propose(t.Context(), PullRequest{Branch: "b"})
		got := record.Classify(err)
		if got.Class != test.class || !strings.Contains(got.Cause, test.cure) || strings.Contains(got.Cause, "\n") || strings.Contains(got.Cause, githubtest.Token) {
			t.Errorf("%d %s: %+v", test.status, test.message, got)
		}
	}
}

func TestAPIThatIsDown(t *testing.T) {
	server, client := connect(t, githubtest.Token)
	server.Close()
	_, err := client.Comment(t.Context(), Comment{Number: 7})
	if got := record.Classify(err); got.Class != record.ClassProvider || !strings.Contains(got.Cause, "connection refused") {
		t.Errorf("%+v", got)
	}
}

func TestUnexpectedAuthorIsPointedOut(t *testing.T) {
	_, client := connect(t, githubtest.PersonalToken)
	posted, err := client.Comment(t.Context(), Comment{Number: 7, Author: "app[bot]"})
	if err != nil || !strings.Contains(posted.Warning, githubtest.Person) {
		t.Errorf("%+v, %v", posted, err)
	}
}

func TestLargeRunFitsWithItsVerdictAndWithoutTheToken(t *testing.T) {
	server, client := connect(t, githubtest.Token)
	run := sample.Large(3000, 100)
	run.Record.Notes = append(run.Record.Notes, "saw "+githubtest.Token)
	mustComment(t, client, client.Body(run.Record, run.Files, server.URL+"/artifact"))
	body := server.Comments()[0].Body
	if len(body) > BodyLimit+100 || !strings.Contains(body[:200], "FAIL") || !strings.HasSuffix(body, "/artifact>)\n") || strings.Contains(body, githubtest.Token) {
		t.Errorf("%d bytes:\n%.1000s", len(body), body)
	}
}
