package mcp

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"

	"omk-ci/evidence/record"
	"omk-ci/runner/proc"
	"omk-ci/runner/sandbox"
)

func TestMain(m *testing.M) {
	proc.Main()
	m.Run()
}

const greeting = `{"jsonrpc":"2.0","id":1,"result":{}}`

func TestCheck(t *testing.T) {
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/stream":
			w.Header().Set("Content-Type", "text/event-stream")
			fmt.Fprint(w, "event: message\ndata: "+greeting+"\n\n")
		case r.Header.Get("Authorization") == "Bearer dummy":
			fmt.Fprint(w, greeting)
		default:
			w.WriteHeader(http.StatusUnauthorized)
		}
	}))
	defer web.Close()
	boxes, err := sandbox.New(sandbox.Config{Mode: sandbox.Auto, Root: t.TempDir(), Project: fstest.MapFS{}, Env: map[string]string{"TOKEN": "dummy"}})
	if err != nil {
		t.Fatal(err)
	}
	defer boxes.Close()
	box, err := boxes.Open(sandbox.Cell{Dir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	defer box.Close()

	shell := func(script string) string { return fmt.Sprintf(`"command": "sh", "args": ["-c", %q]`, script) }
	for keys, want := range map[string]string{
		shell("read -r _; echo starting; echo '" + greeting + "'; sleep 60"): "",
		`"command": "no-such-server", "enabled": false`:                      "",
		`"url": "` + web.URL + `", "bearerTokenEnvVar": "TOKEN"`:             "",
		`"url": "` + web.URL + `/stream"`:                                    "",
		`"url": "` + web.URL + `/stream", "transport": "sse"`:                "",

		`"command": "no-such-server"`:                            "no-such-server",
		`"command": "cat", "startupTimeoutMs": 50`:               "no answer within 50ms",
		shell("echo no database >&2"):                            "without an answer to initialize: no database",
		shell(`echo '{"id":1,"error":{"message":"too old"}}'`):   "refused to initialize: too old",
		`"url": "` + web.URL + `"`:                               "HTTP 401",
		`"url": "` + web.URL + `", "bearerTokenEnvVar": "OTHER"`: "workers do not have OTHER",
		`"comand": "x"`:                                          "needs a command",
		`"command": "x", "args": "y"`:                            "not valid",
	} {
		err := Check(t.Context(), box, []byte(`{"mcpServers": {"docs": {`+keys+`}}}`), nil)
		if (err == nil) != (want == "") || err != nil && (record.Classify(err).Class != record.ClassMCP || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s: got %v, want %q", keys, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(`{"mcpServers": {"a": {"command": "b"}}}`))
	f.Add([]byte("\xff\xfe{\x00}\x00"))
	f.Fuzz(func(t *testing.T, file []byte) {
		if servers, err := parse(file); (servers == nil) == (err == nil) {
			t.Errorf("got %v, %v", servers, err)
		}
	})
}
