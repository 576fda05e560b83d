package agent

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"omk-ci/evidence/record"
	"omk-ci/runner/agent/kimi"
	"omk-ci/runner/gateway"
	"omk-ci/runner/proc"
	"omk-ci/runner/sandbox"
)

// cacheRoot is shared, so that Kimi is compiled once.
var cacheRoot string

func TestMain(m *testing.M) {
	proc.Main()
	var err error
	if cacheRoot, err = os.MkdirTemp("", "agent-test-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(cacheRoot)
	m.Run()
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func needKimi(t testing.TB) {
	t.Helper()
	_, err := kimi.Find(cacheRoot)
	if err != nil && os.Getenv("CI") != "true" {
		t.Skip(err)
	}
	must(t, err)
}

func writeFiles(t testing.TB, files map[string]string) (dir string) {
	t.Helper()
	dir = t.TempDir()
	for name, content := range files {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o755))
	}
	return dir
}

func scripted(t testing.TB, script string) gateway.Config {
	return gateway.Config{Script: filepath.Join(writeFiles(t, map[string]string{"model.yaml": script}), "model.yaml")}
}

// bench is a job that is ready to run, in a box of its own.
type bench struct {
	Job
	crew  *Crew
	boxes *sandbox.Sandbox
	log   strings.Builder
}

func newBench(t testing.TB, model gateway.Config, config Config, files map[string]string) *bench {
	t.Helper()
	model.BaseURL = cmp.Or(model.BaseURL, "http://127.0.0.1:1/v1")
	b := &bench{crew: NewCrew(model, cacheRoot)}
	t.Cleanup(b.crew.Close)
	var err error
	b.boxes, err = sandbox.New(sandbox.Config{Mode: sandbox.Auto, Root: t.TempDir(), Project: fstest.MapFS{}})
	must(t, err)
	box, err := b.boxes.Open(sandbox.Cell{Dir: writeFiles(t, files), Read: b.crew.Readable(config)})
	must(t, err)
	t.Cleanup(func() {
		must(t, box.Close())
		must(t, b.boxes.Close())
	})
	b.Job = Job{Config: config, Box: box, Task: "t", Role: "coder", Attempt: 1, Prompt: "Do it.", Timeout: 2 * time.Minute, Log: &b.log}
	return b
}

func (b *bench) work(t testing.TB) (string, error) { return b.crew.Work(t.Context(), b.Job) }

func (b *bench) file(name string) string {
	content, _ := os.ReadFile(filepath.Join(b.Box.Dir(), name))
	return string(content)
}

func wantFailure(t testing.TB, err error, class record.Class, cause string) {
	t.Helper()
	if err == nil || record.Classify(err).Class != class || !strings.Contains(err.Error(), cause) {
		t.Errorf("got %#v, want class %s with %q", err, class, cause)
	}
}

func wantAll(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%.3000s", part, text)
		}
	}
}
