package record

import "fmt"

// Outcome is what one gate found.
type Outcome struct {
	Passed       bool          `json:"passed"`
	Class        Class         `json:"class,omitempty"` // set when it did not pass
	Detail       string        `json:"detail"`          // one line
	Tests        *TestCounts   `json:"tests,omitempty"`
	FailedTests  []TestFailure `json:"failed_tests,omitempty"` // the first few
	LostTests    int           `json:"lost_tests,omitempty"`   // ran before the change, and not after it
	Findings     []string      `json:"findings,omitempty"`     // a reviewer's, or each protected file with its reason
	ExitCodeOnly bool          `json:"exit_code_only,omitempty"`
	RedBefore    bool          `json:"red_before,omitempty"` // the gate is known to fail without the change
}

// Passf returns a passing outcome.
func Passf(format string, args ...any) Outcome {
	return Outcome{Passed: true, Detail: fmt.Sprintf(format, args...)}
}

// Failf returns a failing outcome of class gate.
func Failf(format string, args ...any) Outcome {
	return Outcome{Class: ClassGate, Detail: fmt.Sprintf(format, args...)}
}

// TestCounts sums up a test report.
type TestCounts struct {
	Passed  int `json:"passed"`
	Failed  int `json:"failed"`
	Skipped int `json:"skipped"`
}

// TestFailure is one failed test, with its place in the repository where the runner gave one.
type TestFailure struct {
	Name    string `json:"name"`
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	Message string `json:"message,omitempty"`
}

// GateResult is a gate's outcome on one tree.
type GateResult struct {
	Type  string `json:"type"`
	Label string `json:"label"` // the type and its main argument, such as "command-pass: make lint"
	Outcome
	Hidden  bool    `json:"hidden,omitempty"`
	Seconds float64 `json:"seconds"`
	Log     string  `json:"log,omitempty"` // relative to the run folder
}

// ChangeKind says what happened to a file.
type ChangeKind string

// A rename is one deletion and one addition.
const (
	Added    ChangeKind = "added"
	Modified ChangeKind = "modified"
	Deleted  ChangeKind = "deleted"
)

// Change is one file that differs between two trees.
type Change struct {
	Path string     `json:"path"`
	Kind ChangeKind `json:"kind"`
}

// Paths lists the changed files.
func Paths(changes []Change) []string {
	paths := make([]string, len(changes))
	for i, change := range changes {
		paths[i] = change.Path
	}
	return paths
}

// Usage counts tokens. Input includes Cached.
type Usage struct {
	Input  int64 `json:"input"`
	Cached int64 `json:"cached"`
	Output int64 `json:"output"`
}

// Plus returns the sum of both.
func (u Usage) Plus(other Usage) Usage {
	return Usage{Input: u.Input + other.Input, Cached: u.Cached + other.Cached, Output: u.Output + other.Output}
}

// Total is what a token budget counts.
func (u Usage) Total() int64 { return u.Input + u.Output }

// Prices are US dollars per million tokens.
type Prices struct {
	Input  float64 `json:"input"  yaml:"input"`
	Cached float64 `json:"cached" yaml:"cached"`
	Output float64 `json:"output" yaml:"output"`
}

// Cost is the price of the usage in US dollars.
func (p Prices) Cost(u Usage) float64 {
	return (float64(u.Input-u.Cached)*p.Input + float64(u.Cached)*p.Cached + float64(u.Output)*p.Output) / 1e6
}
