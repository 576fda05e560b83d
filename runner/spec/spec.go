// Package spec reads what a run is to do, and refuses a spec that could not work before anything runs.
package spec

import (
	"cmp"
	"strings"

	"omk-ci/evidence"
	"omk-ci/evidence/plain"
	"omk-ci/evidence/record"
)

// DefaultFile is the spec that a repository keeps at its top.
const DefaultFile = "omk.yaml"

// MaxTasks is the most tasks that a spec or list may hold.
const MaxTasks = 10_000

// Spec is a job. Once loaded, Defaults holds the built-in values too, and each task has its defaults filled in.
type Spec struct {
	Name              string            `json:"name,omitempty"              yaml:"name,omitempty"`
	Goal              string            `json:"goal,omitempty"              yaml:"goal,omitempty"`
	Agent             Agent             `json:"agent,omitzero"              yaml:"agent,omitempty"`
	Setup             []string          `json:"setup,omitempty"             yaml:"setup,omitempty"`
	Env               map[string]string `json:"env,omitempty"               yaml:"env,omitempty"`
	Secrets           []string          `json:"secrets,omitempty"           yaml:"secrets,omitempty,flow"`
	Protect           []string          `json:"protect,omitempty"           yaml:"protect,omitempty,flow"`
	MayChange         []string          `json:"may_change,omitempty"        yaml:"may_change,omitempty,flow"` // for every task
	Sandbox           Sandbox           `json:"sandbox,omitzero"            yaml:"sandbox,omitempty"`
	Budget            Budget            `json:"budget,omitzero"             yaml:"budget,omitempty"`
	Prices            *record.Prices    `json:"prices,omitempty"            yaml:"prices,omitempty,flow"`
	DisabledKeywords  []string          `json:"disabled_keywords,omitempty" yaml:"disabled_keywords,omitempty,flow"`
	EnabledExpansions []string          `json:"enabled_expansions,omitempty" yaml:"enabled_expansions,omitempty,flow"`
	Defaults          Task              `json:"defaults,omitzero"           yaml:"defaults,omitempty"`
	Tasks             []Task            `json:"tasks,omitempty"             yaml:"tasks,omitempty"`
	Gates             []evidence.Gate   `json:"gates,omitempty"             yaml:"gates,omitempty"`
	Repairs           *int              `json:"repairs,omitempty"           yaml:"repairs,omitempty"`
	NewProject        bool              `json:"new_project,omitempty" yaml:"new_project,omitempty"`

	// Warnings say what the file asks for that does not happen as written.
	Warnings []string `json:"-" yaml:"-"`
}

// Agent says who does the work: Kimi with a model, or a command.
type Agent struct {
	Model   string `json:"model,omitempty"   yaml:"model,omitempty"`
	Command string `json:"command,omitempty" yaml:"command,omitempty"`
	MCP     string `json:"mcp,omitempty"     yaml:"mcp,omitempty"`
}

// Sandbox lists more paths that commands may use.
type Sandbox struct {
	Read  []string `json:"read,omitempty"  yaml:"read,omitempty,flow"`
	Write []string `json:"write,omitempty" yaml:"write,omitempty,flow"`
}

// Budget limits a whole run. Zero means no limit.
type Budget struct {
	Tokens int64             `json:"tokens,omitempty" yaml:"tokens,omitempty"`
	USD    float64           `json:"usd,omitempty"    yaml:"usd,omitempty"`
	Time   evidence.Duration `json:"time,omitempty"   yaml:"time,omitempty"`
	Prices *record.Prices    `json:"prices,omitempty" yaml:"prices,omitempty,flow"` // loading moves it to Spec.Prices
}

// Policy says what a task's failure does to the run.
type Policy string

// The failure policies.
const (
	Block  Policy = "block"  // skip its dependents
	Abort  Policy = "abort"  // stop the run
	Ignore Policy = "ignore" // leave it and its dependents out of the verdict
)

// Task is one node of the graph.
type Task struct {
	ID         string            `json:"id,omitempty"          yaml:"id,omitempty"`
	Prompt     string            `json:"prompt,omitempty"      yaml:"prompt,omitempty"`
	Role       string            `json:"role,omitempty"        yaml:"role,omitempty"`
	Agent      Agent             `json:"agent,omitzero"        yaml:"agent,omitempty"`
	Needs      []string          `json:"needs,omitempty"       yaml:"needs,omitempty,flow"`
	OnFailure  Policy            `json:"on_failure,omitempty"  yaml:"on_failure,omitempty"`
	Retries    *int              `json:"retries,omitempty"     yaml:"retries,omitempty"`
	Timeout    evidence.Duration `json:"timeout,omitempty"     yaml:"timeout,omitempty"`
	MayChange  []string          `json:"may_change,omitempty"  yaml:"may_change,omitempty,flow"`
	AllowEmpty *bool             `json:"allow_empty,omitempty" yaml:"allow_empty,omitempty"`
	Done       bool              `json:"done,omitempty"        yaml:"done,omitempty"` // ticked in its list: it does not run
	Gates      []evidence.Gate   `json:"gates,omitempty"       yaml:"gates,omitempty"`

	origin place
}

// Title is the first line of the prompt, cut to fit a table or a commit's subject.
func (t Task) Title() string {
	const width = 72
	first, _, _ := strings.Cut(strings.TrimSpace(t.Prompt), "\n")
	return plain.Line(first, width)
}

// MayBeEmpty reports whether the task sets allow_empty. Which roles are read-only is for the caller to know.
func (t Task) MayBeEmpty() bool { return t.AllowEmpty != nil && *t.AllowEmpty }

// AgentOf returns who works on the task: its own agent, and the spec's where it is silent.
func (s *Spec) AgentOf(t Task) Agent { return t.Agent.over(s.Agent) }

// over takes model and command as one choice, for an agent cannot have both.
func (a Agent) over(fallback Agent) Agent {
	if a.Model == "" && a.Command == "" {
		a.Model, a.Command = fallback.Model, fallback.Command
	}
	a.MCP = cmp.Or(a.MCP, fallback.MCP)
	return a
}
