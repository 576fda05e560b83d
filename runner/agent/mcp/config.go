// Package mcp checks that the servers of an mcp.json answer, for Kimi goes on in silence without them.
package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"omk-ci/evidence/plain"
	"omk-ci/evidence/record"
	"omk-ci/evidence/redact"
	"omk-ci/runner/sandbox"
)

// StartupTimeout is how long a server has to answer, unless its startupTimeoutMs says otherwise.
const StartupTimeout = 30 * time.Second

// server has every key that Kimi reads, as a value of the wrong type makes it drop the whole file.
type server struct {
	Transport        string            `json:"transport"`
	Command          string            `json:"command"`
	Args             []string          `json:"args"`
	Env              map[string]string `json:"env"`
	Cwd              string            `json:"cwd"`
	URL              string            `json:"url"`
	Headers          map[string]string `json:"headers"`
	TokenVariable    string            `json:"bearerTokenEnvVar"`
	Enabled          *bool             `json:"enabled"`
	StartupTimeoutMs uint32            `json:"startupTimeoutMs"`
	ToolTimeoutMs    uint32            `json:"toolTimeoutMs"`
	EnabledTools     []string          `json:"enabledTools"`
	DisabledTools    []string          `json:"disabledTools"`
}

// Text is the file as UTF-8 without a byte order mark, which is all that Kimi reads.
func Text(file []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), file) // what it cannot decode fails as JSON
	return text
}

func parse(file []byte) (map[string]server, error) {
	var config struct {
		Servers map[string]server `json:"mcpServers"`
	}
	const example = `write it as {"mcpServers": {"NAME": {"command": "PROGRAM", "args": []}}}`
	if err := json.Unmarshal(Text(file), &config); err != nil {
		return nil, record.Failuref(record.ClassMCP, "the file in agent.mcp is not valid (%v); %s", err, example)
	}
	if config.Servers == nil {
		return nil, record.Failuref(record.ClassMCP, "the file in agent.mcp has no mcpServers; %s", example)
	}
	return config.Servers, nil
}

// Check greets each enabled server; those that are programs start in the box. A failure of class
// mcp names the first that does not answer.
func Check(ctx context.Context, box *sandbox.Box, file []byte, redactor *redact.Redactor) error {
	servers, err := parse(file)
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(servers)) {
		err := servers[name].greet(ctx, box)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			return record.Failuref(record.ClassMCP, "the MCP server %q does not work: %s", name, plain.Line(redactor.String(err.Error()), 400))
		}
	}
	return nil
}

func (s server) greet(ctx context.Context, box *sandbox.Box) error {
	timeout := StartupTimeout
	if s.StartupTimeoutMs > 0 {
		timeout = time.Duration(s.StartupTimeoutMs) * time.Millisecond
	}
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, errors.New("no answer within "+timeout.String()))
	defer cancel()
	switch {
	case s.Enabled != nil && !*s.Enabled:
		return nil
	case s.Command != "" && (s.Transport == "" || s.Transport == "stdio"):
		return s.greetProgram(ctx, box)
	case s.URL != "" && (s.Transport == "" || s.Transport == "http" || s.Transport == "sse"):
		return s.greetURL(ctx, box)
	}
	return errors.New("it needs a command (transport stdio), or a url (transport http or sse)")
}
