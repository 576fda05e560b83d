package gateway

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"omk-ci/evidence/record"
)

const sampleScript = `
conversations:
  - task: "doc-*"
    attempt: "2"
    replies:
      - tools:
          - Bash: {command: ls, timeout: 5}
        usage: {input: 9, cached: 2, output: 1}
      - text: second try
  - role: coder
    replies: [{text: any coder}]
`

func TestTheFirstMatchingConversationAnswers(t *testing.T) {
	file := filepath.Join(t.TempDir(), "model.yaml")
	must(t, os.WriteFile(file, []byte("\uFEFF"+strings.ReplaceAll(sampleScript, "\n", "\r\n")), 0o600))
	g := start(t, Config{Script: file})

	retry := open(t, g, Attempt{Task: "doc-api", Role: "coder", Number: 2})
	got := askReply(t, retry)
	if len(got.Calls) != 1 || got.Calls[0].Arguments != `{"command":"ls","timeout":5}` || got.Usage != (record.Usage{Input: 9, Cached: 2, Output: 1}) {
		t.Errorf("got %+v", got)
	}
	if got := askReply(t, retry); got.Text != "second try" {
		t.Errorf("got %+v", got)
	}
	if got := askReply(t, open(t, g, Attempt{Task: "doc-api", Role: "coder", Number: 1})); got.Text != "any coder" {
		t.Errorf("got %+v", got)
	}
	_, err := g.Open(Attempt{Task: "plan", Role: "planner", Number: 1})
	wantFailure(t, err, record.ClassProvider, "no conversation for {task: plan, role: planner, attempt: 1}")
}

func TestABadScriptIsExplained(t *testing.T) {
	for text, want := range map[string]string{
		`conversations: []`:                                                  "needs a list of conversations",
		`conversations: [{task: a}]`:                                         "conversation 1: it has no replies",
		`conversations: [{task: "[", replies: [{text: a}]}]`:                 "not a valid pattern",
		`conversations: [{replies: [{txt: a}]}]`:                             `unknown key "txt"`,
		`conversations: [{replies: [{text: a}, {text: b}]}]`:                 "reply 1: a reply without tools ends",
		`conversations: [{replies: [{tools: [{Read: {}}]}]}]`:                "the last reply is the summary",
		`conversations: [{replies: [{tools: [{A: {}, B: {}}]}, {text: b}]}]`: "its name and arguments",
	} {
		if _, err := parseScript("model.yaml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func FuzzScript(f *testing.F) {
	f.Add(sampleScript)
	f.Add(`{"conversations": [{"replies": [{"tools": [{"Read": {"path": "\ud83d\ude00"}}]}, {"text": "a"}]}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := parseScript("model.yaml", []byte(text)); err != nil && !strings.Contains(err.Error(), "model.yaml") {
			t.Errorf("the error names no file: %v", err)
		}
	})
}
