package job

import (
	"fmt"
	"path/filepath"

	"omk-ci/evidence"
	"omk-ci/evidence/glob"
	"omk-ci/evidence/record"
	"omk-ci/runner/spec"
)

// applyFlags adds the flags that decide verdicts. They add to the spec and never replace it.
func (j *Job) applyFlags(request Request) error {
	for _, command := range request.Gates {
		gate := evidence.Gate{Type: evidence.CommandPass, Command: command}
		if err := gate.Validate(); err != nil {
			return fmt.Errorf("--gate %q: %w", command, err)
		}
		j.Spec.Gates = append(j.Spec.Gates, gate)
	}
	for _, pattern := range request.MayChange {
		if err := glob.Validate(pattern); err != nil {
			return fmt.Errorf("--may-change %q %w", pattern, err)
		}
	}
	j.Spec.MayChange = append(j.Spec.MayChange, request.MayChange...)
	j.Spec.Setup = append(j.Spec.Setup, request.Setup...)
	return nil
}

// Reattach applies the flags that say who works, and reads the workers' MCP files.
func (j *Job) Reattach(request Request, top string) (err error) {
	if request.ModelScript != "" {
		if j.ModelScript, err = filepath.Abs(request.ModelScript); err != nil {
			return err
		}
	}
	agents := []*spec.Agent{&j.Spec.Agent, &j.Spec.Defaults.Agent}
	for i := range j.Spec.Tasks {
		agents = append(agents, &j.Spec.Tasks[i].Agent)
	}
	j.MCP = map[string][]byte{}
	for _, agent := range agents {
		override(agent, request.Agent, agent == &j.Spec.Agent)
		if _, read := j.MCP[agent.MCP]; agent.MCP == "" || read {
			continue
		}
		file := agent.MCP
		if !filepath.IsAbs(file) {
			file = filepath.Join(top, file)
		}
		if j.MCP[agent.MCP], err = spec.ReadFile(file); err != nil {
			return record.Failuref(record.ClassMCP, "agent.mcp: %v", err)
		} else if len(j.MCP[agent.MCP]) == 0 {
			return record.Failuref(record.ClassMCP, "agent.mcp: %s is empty: list the servers in it, or remove the key", file)
		}
	}
	return nil
}

// override leaves a task's own command alone when only a model is named: a codemod stays a codemod.
func override(agent *spec.Agent, with spec.Agent, isSpecs bool) {
	switch {
	case with.Command != "":
		*agent = spec.Agent{Command: with.Command}
	case with.Model != "" && (isSpecs || agent.Model != ""):
		agent.Model, agent.Command = with.Model, ""
	}
	if isSpecs && with.MCP != "" {
		agent.MCP = with.MCP
	}
}
