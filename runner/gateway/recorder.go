package gateway

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"

	"omk-ci/evidence/record"
	"omk-ci/evidence/redact"
)

// trafficFormat is the version of a recording: JSON lines, a header and then one exchange a line.
const trafficFormat = 1

type trafficHeader struct {
	Format int      `json:"format"`
	Paths  []string `json:"paths"`
}

// exchange is a request and its outcome. A request repeats the conversation so far, so each part
// of it is stored once, numbered from 0 in order of appearance, and referred to after that.
type exchange struct {
	Parts    []json.RawMessage `json:"parts,omitempty"` // the parts that are new
	Fields   map[string]int    `json:"fields"`          // the part that is each field's value, apart from messages
	Messages [][2]int          `json:"messages"`        // runs of parts: the first, and one past the last
	outcome
}

// outcome is one of: a reply, an error that the worker saw, or the failure that ended the attempt.
type outcome struct {
	Reply   *reply          `json:"reply,omitempty"`
	Status  int             `json:"status,omitempty"`
	Error   *apiError       `json:"error,omitempty"`
	Failure *record.Failure `json:"failure,omitempty"`
}

func (o outcome) trouble() string {
	switch {
	case o.Error != nil:
		return "the model refused the request (" + o.Error.describe(o.Status) + ")"
	case o.Reply == nil:
		return ""
	case o.Reply.Error != nil:
		return "the model's reply ended in an error (" + o.Reply.Error.describe(http.StatusOK) + ")"
	case o.Reply.Finish == "":
		return "the model's replies keep breaking off"
	case o.Reply.Finish == "content_filter":
		return "the provider's content filter stopped the reply"
	case o.Reply.Text == "" && len(o.Reply.Calls) == 0:
		return "the model's replies are empty"
	}
	return ""
}

type recorder struct {
	open     func() (io.Writer, error)
	paths    []string
	redactor *redact.Redactor
	out      io.Writer
	parts    map[[sha256.Size]byte]int
}

// add takes a request that is already redacted.
func (r *recorder) add(request []byte, result outcome) error {
	if r.open == nil {
		return nil
	}
	if r.out == nil {
		out, err := r.open()
		if err != nil {
			return fmt.Errorf("record the model traffic: %w", err)
		}
		r.out, r.parts = out, map[[sha256.Size]byte]int{}
		if err := r.write(trafficHeader{Format: trafficFormat, Paths: r.paths}); err != nil {
			return err
		}
	}
	entry := r.split(request)
	entry.outcome = result
	return r.write(entry)
}

func (r *recorder) write(value any) error {
	line, err := json.Marshal(value)
	if err == nil {
		_, err = r.out.Write(append(r.redactor.JSON(line), '\n'))
	}
	if err != nil {
		return fmt.Errorf("record the model traffic: %w", err)
	}
	return nil
}

func (r *recorder) split(request []byte) exchange {
	entry := exchange{Fields: map[string]int{}}
	var fields map[string]json.RawMessage
	var messages []json.RawMessage
	if json.Unmarshal(request, &fields) == nil && json.Unmarshal(fields["messages"], &messages) == nil {
		delete(fields, "messages")
	}
	for name, value := range fields {
		entry.Fields[name] = r.number(value, &entry)
	}
	for _, message := range messages {
		part := r.number(message, &entry)
		if last := len(entry.Messages) - 1; last >= 0 && entry.Messages[last][1] == part {
			entry.Messages[last][1]++
		} else {
			entry.Messages = append(entry.Messages, [2]int{part, part + 1})
		}
	}
	return entry
}

func (r *recorder) number(part json.RawMessage, entry *exchange) int {
	sum := sha256.Sum256(part)
	if _, stored := r.parts[sum]; !stored {
		r.parts[sum] = len(r.parts)
		entry.Parts = append(entry.Parts, part)
	}
	return r.parts[sum]
}
