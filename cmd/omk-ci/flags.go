package main

import (
	"errors"

	"omk-ci/evidence/textfile"
	"omk-ci/runner"
	"omk-ci/runner/history"
	"omk-ci/runner/job"
	"omk-ci/runner/sandbox"
	"omk-ci/runner/spec"
)

// gateFlags add to what decides a verdict.
type gateFlags struct {
	Gate      []string `sep:"none" placeholder:"CMD" group:"Gates" help:"A final gate: a command that must pass. Repeats."`
	Setup     []string `sep:"none" placeholder:"CMD" group:"Gates" help:"A command that prepares a worktree. Repeats."`
	MayChange []string `sep:"none" placeholder:"GLOB" group:"Gates" help:"Protected files and old tests that may change. Repeats."`
}

// agentFlags say who works.
type agentFlags struct {
	AgentCommand string `placeholder:"CMD" xor:"agent" group:"Workers" help:"A shell command to use as the worker, with the prompt on stdin."`
	Model        string `placeholder:"NAME" xor:"agent" group:"Workers" help:"Kimi's model (kimi-k3, unless the spec names one)."`
	ModelScript  string `placeholder:"FILE" type:"existingfile" group:"Workers" help:"Answer Kimi from this file instead of a model."`
}

// sandboxFlag is the machine's user's to set, never a spec's.
type sandboxFlag struct {
	Sandbox sandbox.Mode `enum:"require,auto,off" default:"require" env:"OMK_SANDBOX" help:"require, auto (run without one where there is none) or off."`
}

// runFlags are shared by every command that makes a run.
type runFlags struct {
	gateFlags
	agentFlags
	sandboxFlag
	jsonFlag
	Base    string `placeholder:"REV" help:"The commit to start from, or for verify to compare with."`
	Dirty   bool   `help:"Include uncommitted and untracked files."`
	Jobs    int    `short:"j" default:"4" placeholder:"N" help:"How many tasks or final gates run at once (${default})."`
	RunID   string `name:"run-id" placeholder:"ID" help:"The name of the run's folder and branches."`
	Archive string `enum:"full,thin,none" default:"full" help:"full, thin (no base tree) or none."`
}

// workFlags are for runs that have tasks.
type workFlags struct {
	AllowEmpty bool `group:"Gates" help:"Let tasks and the run pass with no change."`
	NoReview   bool `group:"Gates" help:"Leave out the review that ends a goal or list."`
	NoModes    bool `group:"Workers" help:"Let no keyword add a mode or start a workflow."`
}

// sourceFlags say what to do.
type sourceFlags struct {
	Spec     string    `placeholder:"FILE" xor:"source" help:"A YAML or JSON spec, a Markdown task list, or a folder that holds one (omk.yaml)."`
	Goal     *string   `placeholder:"TEXT" xor:"source" help:"What should change, for a planner to turn into tasks."`
	GoalFile *fileText `placeholder:"FILE" xor:"source" help:"A file that holds the goal."`
}

// fileText is the text of the file that a flag names.
type fileText string

func (t *fileText) UnmarshalText(name []byte) error {
	data, err := textfile.Read(string(name))
	if err == nil {
		data, err = textfile.Decode(string(name), data)
	}
	*t = fileText(data)
	return err
}

func (f sourceFlags) request() job.Request {
	if f.GoalFile != nil {
		f.Goal = (*string)(f.GoalFile)
	}
	if f.Goal != nil {
		return job.Request{Kind: job.FromGoal, Goal: *f.Goal}
	}
	return job.Request{SpecPath: f.Spec}
}

func (f workFlags) apply(request job.Request) job.Request {
	request.AllowEmpty, request.NoReview, request.NoModes = f.AllowEmpty, f.NoReview, f.NoModes
	return request
}

func (f runFlags) Validate() error {
	if f.Jobs < 1 {
		return errors.New("--jobs must be at least 1")
	}
	return nil
}

func (f runFlags) options(request job.Request) runner.Options {
	request.Gates, request.Setup, request.MayChange = f.Gate, f.Setup, f.MayChange
	request.Agent, request.ModelScript = spec.Agent{Command: f.AgentCommand, Model: f.Model}, f.ModelScript
	return runner.Options{
		Request: request, Dir: ".", RunID: f.RunID, Base: f.Base, Dirty: f.Dirty,
		Jobs: f.Jobs, Sandbox: f.Sandbox, Archive: f.Archive, Version: version(),
	}
}

// runArg names a stored run.
type runArg struct {
	Ref string `arg:"" optional:"" name:"run" default:"latest" help:"A run id, latest (the default), or the path of an archive."`
}

// with opens the run for as long as use takes.
func (a runArg) with(use func(*history.Run) error) error {
	run, err := history.Open(a.Ref)
	if err != nil {
		return err
	}
	defer run.Close()
	return use(run)
}
