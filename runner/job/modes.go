package job

import (
	"cmp"
	"io/fs"
	"slices"

	"omk-ci/evidence/record"
	"omk-ci/runner/prompt/mode"
	"omk-ci/runner/spec"
)

// detectModes runs before any model has written a task, so only a person's words trigger a mode.
func (j *Job) detectModes(disk fs.FS) error {
	catalog, err := mode.Load(disk, j.Spec.DisabledKeywords)
	if err := cmp.Or(err, catalog.Allow(j.Spec.EnabledExpansions)); err != nil {
		return err
	}
	j.Workflows = mode.Workflows(j.Spec.Goal)
	j.Modes, j.TaskModes = map[string][]mode.Mode{}, map[string][]mode.Mode{}
	detect := func(text, role string, agent spec.Agent) []mode.Mode {
		return catalog.Detect(text, mode.Agent{Role: role, Model: j.Agent(agent).Model, ReadOnly: j.Roles[role].ReadOnly})
	}
	for role := range j.Roles {
		if found := detect(j.Spec.Goal, role, spec.Agent{}); len(found) > 0 {
			j.Modes[role] = found
		}
	}
	for _, task := range j.Spec.Tasks {
		if found := detect(task.Prompt, task.Role, task.Agent); len(found) > 0 {
			j.TaskModes[task.ID] = found
		}
	}
	return nil
}

// ModesOf returns the goal's modes and then the task's own, each once.
func (j *Job) ModesOf(task, role string) []mode.Mode {
	modes := slices.Clone(j.Modes[role])
	for _, own := range j.TaskModes[task] {
		if !slices.ContainsFunc(modes, func(m mode.Mode) bool { return m.Name == own.Name }) {
			modes = append(modes, own)
		}
	}
	return modes
}

// HasMode reports whether the goal triggers the mode.
func (j *Job) HasMode(name string) bool { return mode.Has(j.Modes["coder"], name) }

// GoalModes returns the modes that the goal triggers for a worker who writes code.
func (j *Job) GoalModes() []record.Mode { return banners(j.Modes["coder"]) }

func banners(modes []mode.Mode) []record.Mode {
	var all []record.Mode
	for _, m := range modes {
		all = append(all, m.Banner())
	}
	return all
}
