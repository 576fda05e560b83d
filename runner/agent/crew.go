// Package agent runs workers: Kimi, or any shell command.
//
// It reports what a worker said and how it ended. Whether the work is good is for the gates to say.
package agent

import (
	"context"
	"sync"

	"omk-ci/evidence/redact"
	"omk-ci/runner/agent/kimi"
	"omk-ci/runner/agent/mcp"
	"omk-ci/runner/gateway"
	"omk-ci/runner/sandbox"
)

// Config says which worker to run. It is Kimi unless Command is set.
type Config struct {
	Model   string
	Command string
	MCP     []byte // the content of an mcp.json
}

// Crew holds what workers share. It looks for Kimi and starts the gateway only once a Kimi worker
// needs them. It is safe for concurrent use, and one can serve a whole batch.
type Crew struct {
	redactor *redact.Redactor
	kimi     func() (*kimi.Install, error)
	gateway  func() (*gateway.Gateway, error)
	started  *gateway.Gateway
	answered sync.Map // the MCP configurations whose servers have answered
}

// NewCrew keeps Kimi's compile cache under cacheRoot, which no worker may be able to write.
func NewCrew(model gateway.Config, cacheRoot string) *Crew {
	c := &Crew{redactor: model.Redactor}
	c.kimi = sync.OnceValues(func() (*kimi.Install, error) { return kimi.Find(cacheRoot) })
	c.gateway = sync.OnceValues(func() (_ *gateway.Gateway, err error) {
		c.started, err = gateway.Start(model)
		return c.started, err
	})
	return c
}

// Close is called once all work has ended.
func (c *Crew) Close() {
	if c.started != nil {
		c.started.Close()
	}
}

// Check finds what such a worker would lack, before a token is spent. It starts MCP servers in an
// empty folder; where there is a worktree for them, call CheckIn.
func (c *Crew) Check(ctx context.Context, config Config, boxes *sandbox.Sandbox) error {
	if config.Command != "" || len(config.MCP) == 0 {
		return c.CheckIn(ctx, config, nil)
	}
	box, err := boxes.Open(sandbox.Cell{Read: c.Readable(config)})
	if err != nil {
		return err
	}
	defer box.Close()
	return c.CheckIn(ctx, config, box)
}

// CheckIn is Check with the box in which to start MCP servers. It may be nil if there are none.
func (c *Crew) CheckIn(ctx context.Context, config Config, box *sandbox.Box) error {
	if config.Command != "" {
		return nil
	}
	if _, err := c.kimi(); err != nil {
		return err
	}
	if _, err := c.gateway(); err != nil {
		return err
	}
	if _, done := c.answered.Load(string(config.MCP)); done || len(config.MCP) == 0 {
		return nil
	}
	if err := mcp.Check(ctx, box, config.MCP, c.redactor); err != nil {
		return err
	}
	c.answered.Store(string(config.MCP), true)
	return nil
}

// Readable lists the paths that the worker's box must be able to read.
func (c *Crew) Readable(config Config) []string {
	if config.Command != "" {
		return nil
	}
	install, err := c.kimi()
	if err != nil {
		return nil // Check and Work report it
	}
	return install.Readable()
}
