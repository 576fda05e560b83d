package spec

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"go.yaml.in/yaml/v4"

	"omk-ci/evidence"
)

// Adopt takes the tasks of a planner's YAML, with this spec's defaults, and adds its final gates to the user's.
// Nothing in it can weaken the job: its other keys are left out with a warning, a task that asks for a waiver is refused, and retries and
// timeouts are held to the defaults. On an error the spec keeps its tasks.
func (s *Spec) Adopt(name string, data []byte) error {
	top, err := parse(name, data)
	if err != nil {
		return err
	}
	if err := checkCount(top.key("tasks")); err != nil {
		return err
	}
	var plan struct {
		Tasks []Task          `yaml:"tasks"`
		Gates []evidence.Gate `yaml:"gates"`
	}
	var warnings []string
	kept := top.without(func(key *yaml.Node) bool {
		foreign := key.Value != "tasks" && key.Value != "gates"
		if foreign {
			warnings = append(warnings, top.at(key).warning("a plan holds only tasks and gates, so its %q is left out", key.Value))
		}
		return foreign
	})
	if err := bind(kept, &plan); err != nil {
		return err
	}
	if len(plan.Tasks) == 0 {
		return top.problem("the plan has no tasks", "write tasks: with at least one item that has an id and a prompt")
	}
	locate(plan.Tasks, top)
	limits := s.Defaults.over(builtIn())
	for i := range plan.Tasks {
		if err := plan.Tasks[i].restrain(limits); err != nil {
			return err
		}
	}
	for i, gate := range plan.Gates {
		if err := gate.Validate(); err != nil || len(gate.Hidden) > 0 || gate.HiddenFrom != "" {
			return top.key("gates").item(i).problem(cmp.Or(err, errors.New("only the user may hide files")).Error(), "mend or remove this gate")
		}
	}
	if err := s.SetTasks(plan.Tasks); err != nil {
		return err
	}
	s.Gates, s.Warnings = slices.Concat(s.Gates, plan.Gates), append(s.Warnings, warnings...)
	return nil
}

func (t *Task) restrain(limits Task) error {
	refuse := func(asked bool, at place, key string) error {
		if !asked {
			return nil
		}
		return at.key(key).problem(fmt.Sprintf("task %q: only the user may set %s this way, for it weakens the checks", t.ID, key), "remove "+key)
	}
	err := cmp.Or(
		refuse(len(t.MayChange) > 0, t.origin, "may_change"),
		refuse(t.OnFailure == Ignore, t.origin, "on_failure"),
		refuse(t.Agent != Agent{}, t.origin, "agent"),
		refuse(t.Done, t.origin, "done"),
	)
	for i, gate := range t.Gates {
		at := t.origin.key("gates").item(i)
		err = cmp.Or(err, refuse(len(gate.Hidden) > 0, at, "hidden"), refuse(gate.HiddenFrom != "", at, "hidden_from"))
	}
	if t.Retries != nil {
		t.Retries = new(min(*t.Retries, *limits.Retries))
	}
	t.Timeout = min(t.Timeout, limits.Timeout)
	return err
}
