package gateway

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"omk-ci/evidence/record"
)

func into(traffic io.Writer) func() (io.Writer, error) {
	return func() (io.Writer, error) { return traffic, nil }
}

func TestARecordingGrowsWithTheConversation(t *testing.T) {
	var traffic bytes.Buffer
	session := open(t, before(t, done), Attempt{Traffic: into(&traffic)})
	var messages []string
	for i := range 60 {
		messages = append(messages, fmt.Sprint(i, strings.Repeat("x", 1000)))
		ask(t, session, messages...)
	}
	must(t, session.Close())
	if size := traffic.Len(); size < 60*1000 || size > 60*1300 {
		t.Errorf("60 messages of 1 kB take %d bytes", size)
	}
}

func TestAReplayRepeatsEachOutcome(t *testing.T) {
	var traffic bytes.Buffer
	live := open(t, before(t, func(n int32, w http.ResponseWriter, _ *http.Request) {
		switch n {
		case 1:
			fmt.Fprint(w, `data: {"choices":[{"delta":{"content":"cut short"}}]}`+"\n\n")
		case 2:
			http.Error(w, "too many tokens", http.StatusBadRequest)
		case 3:
			fmt.Fprintf(w, `data: {"choices":[{"delta":{"content":%q}}]}`+"\n\n", "/old/a "+dummySecret[:4])
			fmt.Fprintf(w, `data: {"choices":[{"delta":{"content":%q},"finish_reason":"stop"}]}`+"\n\n", dummySecret[4:])
		default:
			w.WriteHeader(http.StatusPaymentRequired)
		}
	}), Attempt{Paths: []string{"/old"}, Traffic: into(&traffic)})
	for range 4 {
		ask(t, live, dummySecret)
	}
	wantFailure(t, live.Close(), record.ClassQuota, "")
	if strings.Contains(traffic.String(), dummySecret[4:]) {
		t.Errorf("the secret is in %s", &traffic)
	}

	replay := open(t, start(t, Config{Offline: true}), Attempt{Paths: []string{"/new"}, Replay: &traffic})
	if status, body := ask(t, replay); status != http.StatusBadRequest || !strings.Contains(body, "too many tokens") {
		t.Errorf("got %d %s", status, body)
	}
	if got := askReply(t, replay); got.Text != "/new/a [REDACTED]" {
		t.Errorf("got %+v", got)
	}
	ask(t, replay)
	wantFailure(t, replay.Close(), record.ClassQuota, "")
}

func TestABadRecordingIsNamed(t *testing.T) {
	g := start(t, Config{Offline: true})
	_, err := g.Open(Attempt{Replay: strings.NewReader(`{"format":2}`)})
	wantFailure(t, err, record.ClassProvider, "not in format 1")
	for cause, rest := range map[string]string{"no reply to request 1": "", "damaged": `{"reply`} {
		session := open(t, g, Attempt{Replay: strings.NewReader("{\"format\":1}\n" + rest)})
		ask(t, session)
		wantFailure(t, session.Close(), record.ClassProvider, cause)
	}
}

func FuzzRecording(f *testing.F) {
	f.Add(`{"format":1,"paths":["/a",""]}` + "\n" + `{"reply":{"text":"/a","finish":"stop"}}`)
	f.Add(`{"format":1}` + "\n" + `{"status":7,"error":{}}`)
	f.Fuzz(func(t *testing.T, traffic string) {
		recorded, err := openRecording(strings.NewReader(traffic), []string{"/b"})
		for err == nil {
			var response *http.Response
			if response, err = recorded.answer(t.Context(), nil, nil); err == nil && response.StatusCode != 200 && response.StatusCode/100 != 4 {
				t.Fatalf("status %d", response.StatusCode)
			}
		}
	})
}
