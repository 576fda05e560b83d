package gocache

import (
	"encoding/json"
	"io"
	"os"
	"strings"
	"testing"
)

const (
	putHonest = `{"ID":1,"Command":"put","ActionID":"AQI=","OutputID":"AwQ=","BodySize":6} "aG9uZXN0"`
	putForged = `{"ID":1,"Command":"put","ActionID":"AQI=","OutputID":"AwQ=","BodySize":6} "Zm9yZ2Vk"`
	getIt     = `{"ID":2,"Command":"get","ActionID":"AQI="}`
)

// lastFile returns the content of the file that the last answer names, or "" for a miss.
func lastFile(t *testing.T, requests string, layers ...string) string {
	t.Helper()
	var out strings.Builder
	if err := Serve(strings.NewReader(requests), &out, layers); err != nil {
		t.Fatal(err)
	}
	lines := strings.Fields(out.String())
	var last response
	if err := json.Unmarshal([]byte(lines[len(lines)-1]), &last); err != nil {
		t.Fatal(err)
	}
	if last.Miss {
		return ""
	}
	data, err := os.ReadFile(last.DiskPath)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestWritesStayInTheTopLayer(t *testing.T) {
	trusted := t.TempDir()
	for _, step := range []struct{ requests, top, want string }{
		{getIt, trusted, ""},
		{putHonest, trusted, "honest"},
		{putForged + getIt, t.TempDir(), "forged"},
		{getIt, t.TempDir(), "honest"},
	} {
		if got := lastFile(t, step.requests, step.top, trusted); got != step.want {
			t.Fatalf("%s gave %q, want %q", step.requests, got, step.want)
		}
	}
}

func FuzzServe(f *testing.F) {
	f.Add(putHonest + getIt)
	f.Add(`{"Command":"put"}`)
	f.Fuzz(func(t *testing.T, requests string) {
		lower := t.TempDir()
		_ = Serve(strings.NewReader(requests), io.Discard, []string{t.TempDir(), lower}) // most input is refused
		if entries, _ := os.ReadDir(lower); len(entries) > 0 {
			t.Error("a lower layer was written")
		}
	})
}
