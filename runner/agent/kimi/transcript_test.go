package kimi

import (
	"bytes"
	"slices"
	"strings"
	"testing"
)

const stream = `{"role":"meta","type":"system.version","version":"2.12.0"}
{"role":"meta","type":"turn.step.retrying","error_message":"boom"}
{"role":"assistant","content":"Looking.","tool_calls":[{"id":"c","function":{"name":"Bash","arguments":"{\"command\":\"ls\"}"}}]}
{"role":"assistant","tool_calls":[{"id":"c","function":{"name":"Bash","arguments":"{\"command\":\"ls\"}"}}]}
{"role":"tool","tool_call_id":"c","content":"a\n[kimi] b\n"}
{"role":"assistant","content":"Done."}
`

func transcribe(stream string, chunk int) (log, summary string) {
	var text strings.Builder
	transcript := NewTranscript(&text)
	for piece := range slices.Chunk([]byte(stream), chunk) {
		_, _ = transcript.Write(piece)
	}
	return text.String(), transcript.Summary()
}

func TestTranscript(t *testing.T) {
	const want = "[retry] boom\n[kimi] Looking.\n[Bash] command: ls\n[result] a\n    [kimi] b\n[kimi] Done.\n"
	if log, summary := transcribe(stream, 7); log != want || summary != "Done." {
		t.Errorf("summary %q, log:\n%s", summary, log)
	}
	if _, summary := transcribe(stream[:strings.Index(stream, `{"role":"tool"`)], 7); summary != "" {
		t.Errorf("an unfinished turn has the summary %q", summary)
	}
}

func TestAnEndlessLineIsDropped(t *testing.T) {
	log, summary := transcribe(string(bytes.Repeat([]byte("x"), maxEvent+1))+"\n"+stream, 32<<10)
	if !strings.HasPrefix(log, "[dropped]") || summary != "Done." {
		t.Errorf("summary %q, log %.80q", summary, log)
	}
}

func TestComplaint(t *testing.T) {
	for stderr, want := range map[string]string{
		"noise\nerror: failed to run prompt: x.y: why\nSee log: /l\n": "x.y: why",
		"error: failed to run prompt: loop.max_steps_exceeded: 300\n": "it reached the limit of 300 steps; split the task",
	} {
		if got := Complaint(stderr); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func FuzzTranscript(f *testing.F) {
	f.Add(stream, uint8(3))
	f.Fuzz(func(t *testing.T, stream string, chunk uint8) {
		whole, _ := transcribe(stream, len(stream)+1)
		if pieces, _ := transcribe(stream, int(chunk)+1); pieces != whole {
			t.Errorf("in pieces %q, whole %q", pieces, whole)
		}
	})
}
