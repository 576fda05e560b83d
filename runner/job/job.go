// Package job turns flags and files into everything that a run is to do.
//
// A job is stored with its run and names nothing outside itself that decides a verdict,
// so resume and replay need neither the flags nor the files again.
package job

import (
	"encoding/json"
	"slices"

	"omk-ci/evidence/record"
	"omk-ci/runner/agent"
	"omk-ci/runner/prompt"
	"omk-ci/runner/prompt/mode"
	"omk-ci/runner/spec"
)

// Kind says where a job's tasks come from.
type Kind string

// The kinds of job.
const (
	FromSpec    Kind = "spec"
	FromList    Kind = "list"
	FromGoal    Kind = "goal"
	FromFeature Kind = "feature"
	Verify      Kind = "verify" // no tasks
)

const defaultModel = "kimi-k3"

// Job is a spec with all that it refers to.
type Job struct {
	Format int        `json:"format"`
	Kind   Kind       `json:"kind"`
	Spec   *spec.Spec `json:"spec"`

	SpecFiles   []string `json:"spec_files,omitempty"` // protected, as paths in the repository
	Sentence    bool     `json:"sentence,omitempty"`   // the goal came from the command line, so the spec's name does not name this work
	NewProject  bool     `json:"new_project,omitempty"`
	DetectSetup bool     `json:"detect_setup,omitempty"` // set-up follows the manifests of each tree
	Compiled    []string `json:"compiled,omitempty"`     // sources that set-up builds, so that it follows them too
	AllowEmpty  bool     `json:"allow_empty,omitempty"`
	NoReview    bool     `json:"no_review,omitempty"`

	List      *List             `json:"list,omitempty"`
	Documents []prompt.Document `json:"documents,omitempty"` // context for every task
	Written   map[string][]byte `json:"written,omitempty"`   // files that omk-ci adds to the result

	Roles     prompt.Roles           `json:"roles"`
	Modes     map[string][]mode.Mode `json:"modes,omitempty"`      // the goal's, by role
	TaskModes map[string][]mode.Mode `json:"task_modes,omitempty"` // by task, where its own prompt adds any
	Workflows []string               `json:"workflows,omitempty"`
	MCP       map[string][]byte      `json:"-"` // by file; not stored, for it may hold credentials

	ModelScript string   `json:"model_script,omitempty"`
	Redacted    bool     `json:"redacted,omitempty"` // it held a secret when it was stored
	Warnings    []string `json:"-"`

	nothingOpen error // says that the list is all ticked
	fromBase    bool  // the settings came from the base, not from disk
}

// List is the Markdown task list behind a job.
type List struct {
	Path     string `json:"path,omitempty"` // in the repository; empty for a list outside it
	Data     []byte `json:"data"`
	Redacted bool   `json:"redacted,omitempty"` // it is stored without its secrets
}

// Clone returns a job that a run may change, as planning does, with no effect on this one.
func (j *Job) Clone() (*Job, error) {
	data, err := json.Marshal(j)
	if err != nil {
		return nil, err
	}
	clone := &Job{MCP: j.MCP, Warnings: j.Warnings, fromBase: j.fromBase}
	return clone, json.Unmarshal(data, clone)
}

// Unattended reports whether no person wrote gates for the tasks, so that the run adds its own safeguards.
func (j *Job) Unattended() bool { return j.Kind != FromSpec && j.Kind != Verify }

// NeedsPlan reports whether a model must write the tasks first.
func (j *Job) NeedsPlan() bool { return j.Kind != Verify && len(j.Spec.Tasks) == 0 }

// Runs reports whether the goal names the workflow.
func (j *Job) Runs(workflow string) bool { return slices.Contains(j.Workflows, workflow) }

// Agent returns who works for a task with this agent key. The zero key gives the spec's agent.
func (j *Job) Agent(own spec.Agent) agent.Config {
	chosen := j.Spec.AgentOf(spec.Task{Agent: own})
	if chosen.Command != "" {
		return agent.Config{Command: chosen.Command}
	}
	if chosen.Model == "" {
		chosen.Model = defaultModel
	}
	return agent.Config{Model: chosen.Model, MCP: j.MCP[chosen.MCP]}
}

// Agents lists who may be put to work, for preflight.
func (j *Job) Agents() []agent.Config {
	var keys []spec.Agent
	if j.NeedsPlan() || j.Repairs() > 0 || j.hasReview() {
		keys = append(keys, j.HelperAgent())
	}
	for _, task := range j.Spec.Tasks {
		if !task.Done && !slices.Contains(keys, task.Agent) {
			keys = append(keys, task.Agent)
		}
	}
	configs := make([]agent.Config, len(keys))
	for i, key := range keys {
		configs[i] = j.Agent(key)
	}
	return configs
}

// HelperAgent is the agent key of planners, reviewers and repairs: that of a task that names none.
func (j *Job) HelperAgent() spec.Agent { return j.Spec.Defaults.Agent }

// Graph describes the tasks for the record.
func (j *Job) Graph() []record.TaskInfo {
	graph := make([]record.TaskInfo, len(j.Spec.Tasks))
	for i, task := range j.Spec.Tasks {
		graph[i] = record.TaskInfo{
			ID: task.ID, Title: task.Title(), Role: task.Role, Needs: task.Needs,
			Modes: banners(j.ModesOf(task.ID, task.Role)), Optional: task.OnFailure == spec.Ignore, Done: task.Done,
		}
	}
	return graph
}
