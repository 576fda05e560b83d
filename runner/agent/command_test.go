package agent

import (
	"io"
	"strings"
	"testing"
	"time"

	"omk-ci/evidence/record"
	"omk-ci/evidence/redact"
	"omk-ci/runner/gateway"
)

func TestCommandReadsThePromptAndPrintsItsSummary(t *testing.T) {
	b := newBench(t, gateway.Config{}, Config{Command: `cat >prompt; echo "did $WHAT"; echo aside >&2`}, nil)
	b.Instructions, b.Env = "Be a coder.\n", []string{"WHAT=it"}
	must(t, b.crew.Check(t.Context(), b.Config, b.boxes))
	summary, err := b.work(t)
	if err != nil || summary != "did it" || b.file("prompt") != "Be a coder.\n\nDo it." {
		t.Errorf("summary %q, prompt %q, %v", summary, b.file("prompt"), err)
	}
	wantAll(t, b.log.String(), "did it\n", "aside\n")
}

func TestCommandFailures(t *testing.T) {
	b := newBench(t, gateway.Config{}, Config{Command: "echo first >&2; echo no luck >&2; exit 7"}, nil)
	_, err := b.work(t)
	wantFailure(t, err, record.ClassAgentExit, "exited 7: no luck")

	b.Command, b.Timeout = "sleep 60", 50*time.Millisecond
	_, err = b.work(t)
	wantFailure(t, err, record.ClassTimeout, "within 50ms")
}

func TestSummaryIsTheEndOfTheOutputAndNeverHalfASecret(t *testing.T) {
	const secret = "0123456789-dummy-secret"
	b := newBench(t, gateway.Config{Redactor: redact.New(secret)}, Config{Command: "seq 200000; cat"}, nil)
	b.Prompt, b.Log = secret+strings.Repeat("x", maxSummary-len("dummy-secret")), io.Discard
	summary, err := b.work(t)
	if err != nil || len(summary) > maxSummary || !strings.Contains(summary, redact.Mask+"x") {
		t.Errorf("%d bytes that start with %.40q, %v", len(summary), summary, err)
	}
}

func BenchmarkCommandThatPrints100MB(b *testing.B) {
	job := newBench(b, gateway.Config{}, Config{Command: "yes a line of output | head -c 100000000"}, nil)
	job.Log = io.Discard
	b.ReportAllocs()
	for b.Loop() {
		_, err := job.work(b)
		must(b, err)
	}
}
