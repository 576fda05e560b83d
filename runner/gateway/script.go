package gateway

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"path"

	"go.yaml.in/yaml/v4"

	"omk-ci/evidence/record"
	"omk-ci/runner/spec"
)

// script is a model script: replies written beforehand. docs/workers.md describes the file.
type script struct {
	Conversations []conversation `yaml:"conversations"`
	name          string
}

// conversation serves the attempts that it matches. A key that is left out matches all.
type conversation struct {
	Task    string          `yaml:"task"`
	Role    string          `yaml:"role"`
	Attempt int             `yaml:"attempt"`
	Replies []scriptedReply `yaml:"replies"`
}

type scriptedReply struct {
	Text  string                      `yaml:"text"`
	Tools []map[string]map[string]any `yaml:"tools"` // each item is a tool's name and its arguments
	Usage struct {
		Input  int64 `yaml:"input"`
		Cached int64 `yaml:"cached"`
		Output int64 `yaml:"output"`
	} `yaml:"usage"`
}

func loadScript(file string) (*script, error) {
	data, err := spec.ReadFile(file)
	if err != nil {
		return nil, fmt.Errorf("model script: %w", err)
	}
	return parseScript(file, data)
}

func parseScript(name string, data []byte) (*script, error) {
	s := &script{name: name}
	if err := spec.DecodeYAML(name, data, s); err != nil {
		return nil, err
	}
	if err := s.readArguments(data); err != nil {
		return nil, fmt.Errorf("%s: conversations, replies and tools are lists, and arguments are plain values: %w", name, err)
	}
	if len(s.Conversations) == 0 {
		return nil, fmt.Errorf("%s: a model script needs a list of conversations", name)
	}
	for i, c := range s.Conversations {
		if _, err := c.compile(); err != nil {
			return nil, fmt.Errorf("%s: conversation %d: %w", name, i+1, err)
		}
	}
	return s, nil
}

// readArguments fills in what the strict reader skips, as it has no fixed type: the tools' arguments.
func (s *script) readArguments(data []byte) error {
	var loose struct {
		Conversations []struct {
			Replies []struct{ Tools []map[string]map[string]any }
		}
	}
	decode := yaml.Unmarshal
	if json.Valid(data) {
		decode = json.Unmarshal
	}
	if err := decode(data, &loose); err != nil {
		return err
	}
	for i, c := range loose.Conversations[:min(len(loose.Conversations), len(s.Conversations))] {
		replies := s.Conversations[i].Replies
		for j := range min(len(c.Replies), len(replies)) {
			replies[j].Tools = c.Replies[j].Tools
		}
	}
	return nil
}

func (c conversation) compile() ([]reply, error) {
	if _, err := path.Match(c.Task, ""); err != nil {
		return nil, fmt.Errorf("task %q is not a valid pattern", c.Task)
	}
	if c.Attempt < 0 {
		return nil, errors.New("attempts count from 1")
	}
	if len(c.Replies) == 0 {
		return nil, errors.New("it has no replies")
	}
	replies := make([]reply, len(c.Replies))
	for i, scripted := range c.Replies {
		var err error
		if replies[i], err = scripted.compile(i+1, i == len(replies)-1); err != nil {
			return nil, fmt.Errorf("reply %d: %w", i+1, err)
		}
	}
	return replies, nil
}

func (s scriptedReply) compile(number int, last bool) (reply, error) {
	compiled := reply{Text: s.Text, Finish: "stop", Usage: record.Usage(s.Usage)}
	switch {
	case last && (len(s.Tools) > 0 || s.Text == ""):
		return compiled, errors.New("the last reply is the summary, so it needs text and no tools; end with one such as `- text: Done.`")
	case !last && len(s.Tools) == 0:
		return compiled, errors.New("a reply without tools ends the conversation, so the ones after it would never be sent")
	}
	for i, tool := range s.Tools {
		if len(tool) != 1 {
			return compiled, errors.New("write each tool as its name and arguments, such as `- Bash: {command: ls}`")
		}
		for name, arguments := range tool {
			if arguments == nil {
				arguments = map[string]any{}
			}
			encoded, err := json.Marshal(arguments)
			if err != nil {
				return compiled, fmt.Errorf("the arguments of %s do not fit in JSON: %w", name, err)
			}
			compiled.Calls = append(compiled.Calls, call{ID: fmt.Sprintf("call_%d_%d", number, i+1), Name: name, Arguments: string(encoded)})
			compiled.Finish = "tool_calls"
		}
	}
	return compiled, nil
}

func (c conversation) matches(attempt Attempt) bool {
	task, _ := path.Match(c.Task, attempt.Task) // compile has checked the pattern
	return (c.Task == "" || task) && (c.Role == "" || c.Role == attempt.Role) && (c.Attempt == 0 || c.Attempt == attempt.Number)
}

func (s *script) conversationFor(attempt Attempt) (model, error) {
	for _, c := range s.Conversations {
		if c.matches(attempt) {
			replies, err := c.compile()
			return &recital{left: replies}, err
		}
	}
	return nil, record.Failuref(record.ClassProvider, "the model script %s has no conversation for {task: %s, role: %s, attempt: %d}",
		s.name, attempt.Task, attempt.Role, attempt.Number)
}

// recital is a conversation in progress.
type recital struct{ left []reply }

func (r *recital) answer(context.Context, []byte, http.Header) (*http.Response, error) {
	if len(r.left) == 0 {
		return nil, record.Failuref(record.ClassProvider, "the worker asked for more replies than its conversation in the model script has")
	}
	next := r.left[0]
	r.left = r.left[1:]
	return next.response(), nil
}
