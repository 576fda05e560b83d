package kimi

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
)

// maxEvent bounds memory. Kimi cuts the output of tools well below it.
const maxEvent = 4 << 20

// Transcript is a writer that turns Kimi's stream-json into text for people.
type Transcript struct {
	log     io.Writer
	line    []byte
	tooLong bool
	shown   map[string]bool // calls that await their result; Kimi may print them twice
	summary string
}

// event is a line of stream-json.
type event struct {
	Role    string `json:"role"`
	Content string `json:"content"`
	CallID  string `json:"tool_call_id"`
	Calls   []struct {
		ID       string `json:"id"`
		Function struct {
			Name      string `json:"name"`
			Arguments string `json:"arguments"`
		} `json:"function"`
	} `json:"tool_calls"`
	Type  string `json:"type"`
	Error string `json:"error_message"`
}

// NewTranscript writes to log.
func NewTranscript(log io.Writer) *Transcript {
	return &Transcript{log: log, shown: map[string]bool{}}
}

// Summary is the reply that ended the turn, or empty if Kimi was still calling tools.
func (t *Transcript) Summary() string { return t.summary }

func (t *Transcript) Write(p []byte) (int, error) {
	for piece := range bytes.Lines(p) {
		if t.tooLong = t.tooLong || len(t.line)+len(piece) > maxEvent; !t.tooLong {
			t.line = append(t.line, piece...)
		}
		if piece[len(piece)-1] != '\n' {
			continue
		}
		text := t.render()
		t.line, t.tooLong = t.line[:0], false
		if _, err := io.WriteString(t.log, text); err != nil {
			return 0, err
		}
	}
	return len(p), nil
}

func (t *Transcript) render() string {
	var e event
	switch {
	case t.tooLong:
		return entry("dropped", fmt.Sprintf("a message of more than %d MB", maxEvent>>20))
	case json.Unmarshal(t.line, &e) != nil:
		return string(t.line)
	case e.Role == "assistant":
		return t.renderReply(e)
	case e.Role == "tool":
		delete(t.shown, e.CallID)
		return entry("result", cmp.Or(e.Content, "(nothing)"))
	case e.Type == "turn.step.retrying":
		return entry("retry", e.Error)
	}
	return ""
}

func (t *Transcript) renderReply(e event) string {
	var text strings.Builder
	if e.Content != "" {
		text.WriteString(entry("kimi", e.Content))
	}
	t.summary = e.Content
	for _, call := range e.Calls {
		t.summary = ""
		if !t.shown[call.ID] {
			t.shown[call.ID] = true
			text.WriteString(entry(call.Function.Name, renderArguments(call.Function.Arguments)))
		}
	}
	return text.String()
}

// renderArguments gives one argument a line, the short ones first.
func renderArguments(encoded string) string {
	var arguments map[string]any
	if json.Unmarshal([]byte(encoded), &arguments) != nil {
		return encoded
	}
	var short, long []string
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		if value := strings.TrimRight(fmt.Sprint(arguments[name]), "\n"); strings.Contains(value, "\n") {
			long = append(long, name+":\n"+value)
		} else {
			short = append(short, name+": "+value)
		}
	}
	return strings.Join(append(short, long...), "\n")
}

// entry indents all lines but the first, so that no output can pass for an entry of its own.
func entry(label, text string) string {
	return "[" + label + "] " + strings.ReplaceAll(strings.TrimRight(text, "\n"), "\n", "\n    ") + "\n"
}
