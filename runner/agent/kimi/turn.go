package kimi

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"omk-ci/runner/agent/mcp"
	"omk-ci/runner/proc"
	"omk-ci/runner/sandbox"
)

const (
	defaultModel = "kimi-k3"
	contextSize  = 262144 // what every current model has; Kimi compacts the conversation to stay inside it
	maxSteps     = 300
	// Kimi asks again when a reply breaks off. All other retrying is the gateway's.
	triesPerStep = 6
	// Kimi moves a slow command to the background. It ends after this long, or with the turn.
	backgroundSeconds = 1800
)

// systemPrompt replaces Kimi's own, most of which is about tools and dialogues that a worker does not have.
//
//go:embed system.md
var systemPrompt string

// Turn is one prompt, worked on to its end.
type Turn struct {
	BaseURL, Token string // the gateway's
	Model          string
	MCP            []byte
	ReadOnly       bool
	Instructions   string
	Prompt         string
}

// Run starts Kimi in the box. The command brings the streams, limits and further variables.
func (i *Install) Run(ctx context.Context, box *sandbox.Box, turn Turn, command proc.Command) (proc.Exit, error) {
	home, err := i.makeHome(box.Temp(), turn)
	if err != nil {
		return proc.Exit{}, err
	}
	restore, err := setAsideLocalConfig(box.Dir())
	if err != nil {
		return proc.Exit{}, err
	}
	defer restore()
	// The agent file and the empty skills folder shut out those that the repository brings.
	command.Argv = append(i.argv(), "-p", "--stdin", "--output-format", "stream-json",
		"--agent-file", filepath.Join(home, "worker.md"), "--skills-dir", filepath.Join(home, "no-skills"))
	command.Env = slices.Concat(command.Env, i.environment(), []string{"KIMI_CODE_HOME=" + home})
	// A prompt that starts with /goal would make Kimi loop past its step limit.
	command.Stdin = strings.NewReader("Your assignment follows.\n\n" + turn.Prompt)
	return box.Run(ctx, command)
}

func (i *Install) argv() []string {
	if i.node == "" {
		return []string{i.kimi}
	}
	// Kimi's CPU time is mostly start-up, where collecting garbage and optimising code do not pay off.
	return []string{i.node, "--min-semi-space-size=32", "--initial-old-space-size=256", "--no-opt", "--no-maglev", realPath(i.kimi)}
}

func (i *Install) environment() []string {
	return []string{
		"KIMI_CODE_CACHE_DIR=" + i.cache,
		"KIMI_DISABLE_TELEMETRY=1",
		"KIMI_CODE_NO_AUTO_UPDATE=1",
		"KIMI_CODE_MODEL_CATALOG_REFRESH_ON_START=0",
		"KIMI_CODE_WATCH=0",                        // nobody edits its settings during a turn
		"KIMI_CODE_PERSISTENCE_MINIDB_READMODEL=0", // nor looks through its sessions
		"KIMI_CODE_TRUST_WORKSPACE=0",              // or it would start the repository's MCP servers
		"KIMI_CODE_LLM_HEADERS_TIMEOUT_MS=600000",  // longer than the gateway waits out a rate limit
	}
}

func (i *Install) makeHome(parent string, turn Turn) (string, error) {
	config, err := toml.Marshal(turn.config())
	if err != nil {
		return "", err
	}
	home, err := os.MkdirTemp(parent, "kimi-")
	if err != nil {
		return "", err
	}
	err = errors.Join(
		os.WriteFile(filepath.Join(home, "config.toml"), config, 0o600),
		os.WriteFile(filepath.Join(home, "worker.md"), []byte(turn.agentFile()), 0o600),
		os.Mkdir(filepath.Join(home, "no-skills"), 0o700),
		// Kimi looks here after PATH, and before it would download ripgrep.
		os.Mkdir(filepath.Join(home, "bin"), 0o700),
		os.Symlink(i.ripgrep, filepath.Join(home, "bin", "rg")),
	)
	if len(turn.MCP) > 0 {
		err = errors.Join(err, os.WriteFile(filepath.Join(home, "mcp.json"), mcp.Text(turn.MCP), 0o600))
	}
	return home, err
}

func (t Turn) config() map[string]any {
	type table = map[string]any
	return table{
		"default_model": "worker",
		"telemetry":     false,
		"providers":     table{"gateway": table{"type": "kimi", "base_url": t.BaseURL, "api_key": t.Token}},
		"models": table{"worker": table{
			"provider": "gateway", "model": cmp.Or(t.Model, defaultModel),
			"max_context_size": contextSize, "capabilities": []string{"thinking", "tool_use"},
		}},
		"loop_control": table{"max_steps_per_turn": maxSteps, "max_attempts_per_step": triesPerStep},
		"background":   table{"bash_task_timeout_s": backgroundSeconds, "print_background_mode": "exit"},
		// By default Kimi waits two seconds, and then goes on without a server's tools in silence.
		"mcp": table{"startup_wait_ms": mcp.StartupTimeout.Milliseconds(), "startup_timeout_ms": mcp.StartupTimeout.Milliseconds()},
	}
}

// agentFile holds nothing particular to a task, so that the provider's cache serves it to all of a role's.
func (t Turn) agentFile() string {
	tools := "Read, Grep, Glob"
	if !t.ReadOnly {
		tools += ", Write, Edit, Bash"
	}
	if len(t.MCP) > 0 {
		tools += `, "mcp__*"`
	}
	return fmt.Sprintf("---\nname: worker\ndescription: A worker of omk-ci\ntools: [%s]\n---\n%s\n%s\n", tools, systemPrompt, t.Instructions)
}

// Complaint picks the reason for a failed turn out of the end of Kimi's stderr.
func Complaint(stderr string) string {
	_, rest, failed := strings.CutLast(stderr, "error: failed to run prompt: ")
	if !failed {
		return stderr
	}
	reason, _, _ := strings.Cut(rest, "\n")
	if strings.HasPrefix(reason, "loop.max_steps_exceeded") {
		return fmt.Sprintf("it reached the limit of %d steps; split the task", maxSteps)
	}
	return reason
}
