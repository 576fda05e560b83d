package spec

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"time"

	"omk-ci/evidence"
)

func builtIn() Task {
	return Task{Role: "coder", OnFailure: Block, Retries: new(1), Timeout: evidence.Duration(30 * time.Minute)}
}

// SetTasks validates the tasks, fills in their defaults and makes them the spec's. On an error the tasks stay as they were.
func (s *Spec) SetTasks(tasks []Task) error {
	s.Defaults = s.Defaults.over(builtIn())
	if err := s.checkSize(tasks); err != nil {
		return err
	}
	var filled []Task
	for _, task := range tasks {
		task.Prompt = cmp.Or(task.Prompt, s.Defaults.Prompt)
		if err := task.validate(); err != nil {
			return err
		}
		filled = append(filled, task.over(s.Defaults))
	}
	if err := validateGraph(filled); err != nil {
		return err
	}
	s.Tasks = filled
	return nil
}

// checkSize bounds the defaults too, for they are copied into every task as an alias would be.
func (s *Spec) checkSize(tasks []Task) error {
	if len(tasks) > MaxTasks {
		return tasks[MaxTasks].origin.problem(TooManyTasks())
	}
	defaults, err := json.Marshal(s.Defaults)
	if err == nil && len(defaults)*len(tasks) > maxExpanded {
		return tasks[0].origin.problem(fmt.Sprintf("with the defaults written into each task, the spec passes the limit of %d MB", maxExpanded>>20), "move shared text to goal, and shared gates to the final gates")
	}
	return err
}

// over fills in what the task leaves out. Gates and may_change add up.
func (t Task) over(defaults Task) Task {
	t.Role = cmp.Or(t.Role, defaults.Role)
	t.Agent = t.Agent.over(defaults.Agent)
	t.OnFailure = cmp.Or(t.OnFailure, defaults.OnFailure)
	t.Retries = cmp.Or(t.Retries, defaults.Retries)
	t.Timeout = cmp.Or(t.Timeout, defaults.Timeout)
	t.AllowEmpty = cmp.Or(t.AllowEmpty, defaults.AllowEmpty)
	t.MayChange = distinct(slices.Concat(t.MayChange, defaults.MayChange))
	if t.Needs == nil && !slices.Contains(defaults.Needs, t.ID) {
		t.Needs = defaults.Needs
	}
	t.Needs = distinct(t.Needs)
	own := t.Gates
	t.Gates = append([]evidence.Gate(nil), own...)
	for _, gate := range defaults.Gates {
		if !slices.ContainsFunc(own, func(other evidence.Gate) bool { return reflect.DeepEqual(gate, other) }) {
			t.Gates = append(t.Gates, gate)
		}
	}
	return t
}

func distinct(names []string) (kept []string) {
	seen := make(map[string]bool, len(names))
	for _, name := range names {
		if !seen[name] {
			seen[name], kept = true, append(kept, name)
		}
	}
	return kept
}

// under is the inverse of over for single values: it clears those that the defaults would give.
func (t Task) under(defaults Task) Task {
	dropEqual(&t.Role, defaults.Role)
	dropEqual(&t.Agent, defaults.Agent)
	dropEqual(&t.OnFailure, defaults.OnFailure)
	dropEqual(&t.Retries, defaults.Retries)
	dropEqual(&t.Timeout, defaults.Timeout)
	dropEqual(&t.AllowEmpty, defaults.AllowEmpty)
	return t
}

func dropEqual[T any](value *T, fallback T) {
	if reflect.DeepEqual(*value, fallback) {
		*value = *new(T)
	}
}
