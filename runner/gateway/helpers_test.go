package gateway

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"omk-ci/evidence/record"
	"omk-ci/evidence/redact"
)

const (
	dummyKey    = "sk-dummy-0123456789"
	dummySecret = "npm-dummy-secret"
	doneStream  = `data: {"choices":[{"delta":{"content":"Done."},"finish_reason":"stop"}]}` + "\n\n" +
		`data: {"choices":[],"usage":{"prompt_tokens":90,"completion_tokens":10}}` + "\n\ndata: [DONE]\n\n"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func start(t testing.TB, config Config) *Gateway {
	t.Helper()
	g, err := Start(config)
	must(t, err)
	t.Cleanup(g.Close)
	return g
}

// before starts an impatient gateway in front of a provider that answers its nth request, from 1.
func before(t testing.TB, answer func(n int32, w http.ResponseWriter, r *http.Request)) *Gateway {
	t.Helper()
	var asked atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { answer(asked.Add(1), w, r) }))
	t.Cleanup(server.Close)
	g := start(t, Config{BaseURL: server.URL + "/v1/", Key: dummyKey, Redactor: redact.New(dummySecret)})
	g.provider.outage = patience{first: time.Millisecond, longest: 5 * time.Millisecond, total: 30 * time.Millisecond}
	g.provider.rateLimit = patience{first: time.Millisecond, longest: 5 * time.Millisecond, total: time.Minute}
	return g
}

func done(_ int32, w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, doneStream) }

func open(t testing.TB, g *Gateway, attempt Attempt) *Session {
	t.Helper()
	session, err := g.Open(attempt)
	must(t, err)
	return session
}

func post(t testing.TB, s *Session, messages ...string) *http.Response {
	t.Helper()
	body, err := json.Marshal(map[string]any{"model": "m", "messages": messages})
	must(t, err)
	request, err := http.NewRequest(http.MethodPost, s.URL+"/chat/completions", strings.NewReader(string(body)))
	must(t, err)
	request.Header.Set("Authorization", "Bearer "+s.Token)
	response, err := http.DefaultClient.Do(request)
	must(t, err)
	t.Cleanup(func() { response.Body.Close() })
	return response
}

// ask returns the status, and the body as far as it came.
func ask(t testing.TB, s *Session, messages ...string) (int, string) {
	t.Helper()
	response := post(t, s, messages...)
	body, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(body)
}

func askReply(t testing.TB, s *Session) reply {
	t.Helper()
	answer, err := foldReply(post(t, s).Body)
	must(t, err)
	return answer
}

func wantFailure(t testing.TB, err error, class record.Class, cause string) {
	t.Helper()
	if err == nil || record.Classify(err).Class != class || !strings.Contains(err.Error(), cause) {
		t.Errorf("got %#v, want class %s with %q", err, class, cause)
	}
}
