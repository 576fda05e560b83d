package gateway

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"

	"omk-ci/evidence/record"
)

// reply is all that the model said to one request. One that was cut short has no Finish.
type reply struct {
	Text      string       `json:"text,omitempty"`
	Reasoning string       `json:"reasoning,omitempty"`
	Calls     []call       `json:"calls,omitempty"`
	Finish    string       `json:"finish,omitempty"`
	Usage     record.Usage `json:"usage,omitzero"`
	Error     *apiError    `json:"error,omitempty"` // sent in the stream, after the status had gone out
}

type call struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

// chunk is an event of a streamed completion, or a whole completion.
type chunk struct {
	Choices []choice   `json:"choices"`
	Usage   *wireUsage `json:"usage,omitempty"`
	Error   *apiError  `json:"error,omitempty"`
}

type choice struct {
	Index   int        `json:"index"`
	Delta   delta      `json:"delta"`
	Message *delta     `json:"message,omitempty"`
	Finish  string     `json:"finish_reason,omitempty"`
	Usage   *wireUsage `json:"usage,omitempty"`
}

type delta struct {
	Role      string     `json:"role,omitempty"`
	Content   string     `json:"content,omitempty"`
	Reasoning string     `json:"reasoning_content,omitempty"`
	Calls     []wireCall `json:"tool_calls,omitempty"`
}

type wireCall struct {
	Index    *int   `json:"index"`
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"function"`
}

type wireUsage struct {
	Prompt     int64 `json:"prompt_tokens"`
	Completion int64 `json:"completion_tokens"`
	Cached     int64 `json:"cached_tokens"`
	Details    struct {
		Cached int64 `json:"cached_tokens"`
	} `json:"prompt_tokens_details"`
}

func (u *wireUsage) usage() record.Usage {
	input := max(u.Prompt, 0)
	return record.Usage{Input: input, Cached: min(max(u.Cached, u.Details.Cached, 0), input), Output: max(u.Completion, 0)}
}

// foldReply reads a stream of events, or one JSON completion. With an error it returns what had arrived.
func foldReply(body io.Reader) (reply, error) {
	fold := replyFold{calls: map[int]*callFold{}}
	var whole []byte
	lines := bufio.NewScanner(body)
	lines.Buffer(nil, maxBody)
	for lines.Scan() {
		data, isEvent := bytes.CutPrefix(lines.Bytes(), []byte("data:"))
		if !isEvent {
			whole = append(whole, data...)
		} else if string(bytes.TrimSpace(data)) == "[DONE]" {
			break
		} else {
			fold.add(data)
		}
	}
	fold.add(whole)
	return fold.result(), lines.Err()
}

type replyFold struct {
	reply
	text, reasoning strings.Builder
	calls           map[int]*callFold
}

type callFold struct {
	id, name  string
	arguments strings.Builder
}

func (f *replyFold) add(data []byte) {
	var event chunk
	_ = json.Unmarshal(data, &event) // a field of an unknown shape must not hide the usage beside it
	usage := event.Usage
	f.Error = cmp.Or(event.Error, f.Error)
	for _, choice := range event.Choices {
		usage = cmp.Or(usage, choice.Usage)
		f.Finish = cmp.Or(choice.Finish, f.Finish)
		f.addDelta(*cmp.Or(choice.Message, &choice.Delta))
	}
	if usage != nil {
		f.Usage = usage.usage() // counts are totals so far
	}
}

func (f *replyFold) addDelta(part delta) {
	f.text.WriteString(part.Content)
	f.reasoning.WriteString(part.Reasoning)
	for position, piece := range part.Calls {
		index := *cmp.Or(piece.Index, &position)
		into := cmp.Or(f.calls[index], &callFold{})
		into.id, into.name = cmp.Or(into.id, piece.ID), cmp.Or(into.name, piece.Function.Name)
		into.arguments.WriteString(piece.Function.Arguments)
		f.calls[index] = into
	}
}

func (f *replyFold) result() reply {
	f.Text, f.Reasoning = f.text.String(), f.reasoning.String()
	for _, index := range slices.Sorted(maps.Keys(f.calls)) {
		folded := f.calls[index]
		f.Calls = append(f.Calls, call{ID: folded.id, Name: folded.name, Arguments: folded.arguments.String()})
	}
	return f.reply
}

// guessUsage stands in where an endpoint reports none, at four bytes a token.
func (r reply) guessUsage(request []byte) record.Usage {
	size := len(r.Text) + len(r.Reasoning)
	for _, c := range r.Calls {
		size += len(c.Arguments)
	}
	return record.Usage{Input: int64(len(request) / 4), Output: int64(size / 4)}
}

// response streams the reply as a provider would.
func (r reply) response() *http.Response {
	said := delta{Role: "assistant", Content: r.Text, Reasoning: r.Reasoning}
	for i, c := range r.Calls {
		wire := wireCall{Index: &i, ID: c.ID, Type: "function"}
		wire.Function.Name, wire.Function.Arguments = c.Name, c.Arguments
		said.Calls = append(said.Calls, wire)
	}
	usage := &wireUsage{Prompt: r.Usage.Input, Completion: r.Usage.Output, Cached: r.Usage.Cached}
	usage.Details.Cached = r.Usage.Cached
	event, _ := json.Marshal(chunk{Choices: []choice{{Delta: said, Finish: r.Finish}}, Usage: usage}) // strings and numbers always encode
	return cannedResponse(http.StatusOK, "text/event-stream", fmt.Appendf(nil, "data: %s\n\ndata: [DONE]\n\n", event))
}

func cannedResponse(status int, contentType string, body []byte) *http.Response {
	return &http.Response{StatusCode: status, Header: http.Header{"Content-Type": {contentType}}, Body: io.NopCloser(bytes.NewReader(body))}
}
