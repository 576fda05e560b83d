// Package evidence holds the gates, and declares what a gate needs from whoever runs it.
//
// "The work is wrong" is a failed outcome; "I cannot tell" is an error. Neither passes.
// The options that run a gate more than once, or on another tree, belong to the caller.
package evidence

import (
	"context"
	"io"
	"io/fs"
	"time"

	"omk-ci/evidence/record"
)

// Gate is a gate as a spec writes it.
type Gate struct {
	Type       string   `json:"type"                  yaml:"type"`
	Path       string   `json:"path,omitempty"        yaml:"path,omitempty"`
	Pattern    string   `json:"pattern,omitempty"     yaml:"pattern,omitempty"`
	Paths      []string `json:"paths,omitempty"       yaml:"paths,omitempty,flow"`
	Command    string   `json:"command,omitempty"     yaml:"command,omitempty"`
	Timeout    Duration `json:"timeout,omitempty"     yaml:"timeout,omitempty"`
	Report     string   `json:"report,omitempty"      yaml:"report,omitempty"`
	MinTests   *int     `json:"min_tests,omitempty"   yaml:"min_tests,omitempty"`
	Prompt     string   `json:"prompt,omitempty"      yaml:"prompt,omitempty"`
	FailsFirst bool     `json:"fails_first,omitempty" yaml:"fails_first,omitempty"`
	Repeat     int      `json:"repeat,omitempty"      yaml:"repeat,omitempty"`
	Final      *bool    `json:"final,omitempty"       yaml:"final,omitempty"`
	Hidden     []string `json:"hidden,omitempty"      yaml:"hidden,omitempty,flow"`
	HiddenFrom string   `json:"hidden_from,omitempty" yaml:"hidden_from,omitempty"` // the commit that holds the hidden files, if not the base

	WhenChanged []string `json:"when_changed,omitempty" yaml:"when_changed,omitempty,flow"`
}

// The gate types.
const (
	FileExists     = "file-exists"
	FileContains   = "file-contains"
	DiffNonempty   = "diff-nonempty"
	DiffWithin     = "diff-within"
	SummaryPresent = "summary-present"
	CommandPass    = "command-pass"
	TestsPass      = "tests-pass"
	Review         = "review"
)

// Subject is one change, as a gate sees it.
type Subject struct {
	Change  Side // with the change
	Base    Side // before it
	Changes []record.Change
	// Earlier are more trees of the run whose tests must still run.
	Earlier []Earlier
	Summary string
	// LocksAreLitter means that a new lock file alone is no work.
	LocksAreLitter bool
	// Waived reports whether may_change names the file, so that its old tests need not run.
	Waived func(path string) bool
	// Baselines remembers which tests ran on a tree. One value serves a whole run.
	Baselines *Baselines
	// Ask puts a question about the change to a read-only reviewer, and returns the answer as written.
	Ask func(ctx context.Context, prompt string) (string, error)
	// Log takes what the gate's command prints, in a form that people and workers can read.
	Log io.Writer
}

// Earlier is a tree on the way to the change, and what has changed since.
type Earlier struct {
	Side
	Changes []record.Change
}

// Side is a tree that a gate can read and run commands on.
type Side struct {
	ID    string // equal for equal trees
	Files fs.FS  // also an fs.ReadLinkFS; links never lead out of it
	// Open makes a clean checkout with set-up done. The caller closes it before opening another.
	Open func(ctx context.Context) (Workspace, error)
	// Warms says that what a command compiles here is kept for later workspaces.
	Warms bool
}

// Workspace is a sandboxed checkout.
type Workspace interface {
	Dir() string
	Temp() string              // a private, empty folder outside Dir that commands can write
	Getenv(name string) string // what commands get
	// Run returns once the command and all that it started have ended. An error means that it
	// could not be run, or that ctx ended.
	Run(ctx context.Context, command Command) (Exit, error)
	Close() error
}

// Command is a program to run in a workspace's Dir.
type Command struct {
	Argv    []string
	Env     []string // NAME=value, on top of the workspace's
	Timeout time.Duration
	Stdout  io.Writer
	Stderr  io.Writer // if the same value as Stdout, they share one pipe
}

// Exit is how a command ended.
type Exit struct {
	Code     int // 128 plus the number of the signal that ended it
	TimedOut bool
}
