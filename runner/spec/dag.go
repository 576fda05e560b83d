package spec

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"omk-ci/evidence"
)

const dagNodesKey = "nodes"

// dag is oh-my-kimichan's graph. It may hold a spec's settings too.
type dag struct {
	Spec
	Nodes    []dagNode `yaml:"nodes"`
	Evidence []struct {
		Node     string          `yaml:"node"`
		Required []evidence.Gate `yaml:"required"`
	} `yaml:"evidence"`
}

type dagNode struct {
	ID            string   `yaml:"id"`
	Name          string   `yaml:"name"`
	Role          string   `yaml:"role"`
	DependsOn     []string `yaml:"dependsOn"`
	MaxRetries    *int     `yaml:"maxRetries"`
	Retries       *int     `yaml:"retries"`
	TimeoutMs     int64    `yaml:"timeoutMs"`
	TimeoutPreset string   `yaml:"timeoutPreset"`
	FailurePolicy struct {
		SkipOnFailure   bool   `yaml:"skipOnFailure"`
		Retryable       *bool  `yaml:"retryable"`
		FallbackRole    string `yaml:"fallbackRole"`
		BlockDependents any    `yaml:"blockDependents"`
	} `yaml:"failurePolicy"`
	Outputs  []dagOutput     `yaml:"outputs"`
	Required []evidence.Gate `yaml:"required"`

	// Hints and run state.
	Inputs        any `yaml:"inputs"`
	Routing       any `yaml:"routing"`
	Priority      any `yaml:"priority"`
	Cost          any `yaml:"cost"`
	Worktree      any `yaml:"worktree"`
	Status        any `yaml:"status"`
	Attempts      any `yaml:"attempts"`
	Evidence      any `yaml:"evidence"`
	BlockedReason any `yaml:"blockedReason"`
	Thinking      any `yaml:"thinking"`
	CreatedAt     any `yaml:"createdAt"`
	StartedAt     any `yaml:"startedAt"`
	UpdatedAt     any `yaml:"updatedAt"`
	CompletedAt   any `yaml:"completedAt"`
	DurationMs    any `yaml:"durationMs"`
}

type dagOutput struct {
	Name     string `yaml:"name"`
	Gate     string `yaml:"gate"`
	Ref      string `yaml:"ref"`
	Required *bool  `yaml:"required"`
}

func (o dagOutput) isRequired() bool { return o.Required == nil || *o.Required }

func (s *Spec) bindDAG(top place) error {
	nodes := top.key(dagNodesKey)
	if top.value("tasks") != nil {
		return nodes.problem("the file has both nodes and tasks", "keep one of the two")
	}
	var graph dag
	if err := cmp.Or(checkCount(nodes), bind(withoutRunState(top, &graph.Warnings), &graph)); err != nil {
		return err
	}
	*s = graph.Spec
	// The bootstrap node is oh-my-kimichan's own start, not work.
	bootstrap, positions := map[string]bool{}, map[string]int{}
	for i, node := range graph.Nodes {
		if node.Role == "omk" {
			bootstrap[node.ID] = true
			continue
		}
		task, err := s.convert(node, nodes.item(i))
		if err != nil {
			return err
		}
		positions[task.ID], s.Tasks = len(s.Tasks), append(s.Tasks, task)
	}
	for i := range s.Tasks {
		s.Tasks[i].Needs = slices.DeleteFunc(s.Tasks[i].Needs, func(id string) bool { return bootstrap[id] })
	}
	for i, entry := range graph.Evidence {
		at := top.key("evidence").item(i)
		position, known := positions[entry.Node]
		if !known {
			return at.key("node").problem(fmt.Sprintf("this evidence is for %q, which is no node", entry.Node), suggest(entry.Node, slices.Sorted(maps.Keys(positions))))
		}
		if err := validateGates(at.key("required"), entry.Required); err != nil {
			return err
		}
		s.Tasks[position].Gates = append(s.Tasks[position].Gates, entry.Required...)
	}
	return nil
}

// withoutRunState drops what a state.json holds beside its nodes. A key that looks like a misspelling stays, to be refused.
func withoutRunState(top place, warnings *[]string) place {
	known := keysOf(reflect.TypeFor[dag]()).names
	return top.without(func(key *yaml.Node) bool {
		_, meant := nearest(key.Value, known)
		if !meant {
			*warnings = append(*warnings, top.at(key).warning("the key %q is ignored", key.Value))
		}
		return !meant
	})
}

func (s *Spec) convert(node dagNode, at place) (task Task, err error) {
	if strings.TrimSpace(node.Name) == "" {
		return task, at.problem(fmt.Sprintf("node %q has no name", node.ID), "add name, which is the whole instruction")
	}
	task = Task{ID: node.ID, Prompt: node.Name, Needs: node.DependsOn, Retries: node.Retries, origin: at}.WithForeignRole(node.Role)
	if node.MaxRetries != nil {
		if *node.MaxRetries == 0 {
			return task, at.key("maxRetries").problem("maxRetries counts attempts, so 0 would never run the node", "write 1 or more")
		}
		task.Retries = new(*node.MaxRetries - 1)
	}
	policy := node.FailurePolicy
	if policy.Retryable != nil && !*policy.Retryable {
		task.Retries = new(0)
	}
	if policy.FallbackRole != "" {
		s.Warnings = append(s.Warnings, at.key("failurePolicy").warning("node %q: fallbackRole is ignored, and every attempt has the node's own role", node.ID))
	}
	allOptional := len(node.Outputs) > 0 && !slices.ContainsFunc(node.Outputs, dagOutput.isRequired)
	if policy.SkipOnFailure || allOptional {
		task.OnFailure = Ignore
	}
	for i, output := range node.Outputs {
		at := at.key("outputs").item(i)
		gates, err := ForeignGate(output.Gate, output.Ref)
		switch {
		case err != nil:
			return task, at.key("gate").problem(err.Error(), "")
		case len(gates) > 0 && !output.isRequired() && !allOptional:
			s.Warnings = append(s.Warnings, at.warning("node %q: the output %q is not required, so it is not checked", node.ID, output.Name))
			continue
		case output.Gate == "summary" || output.Gate == "review-pass":
			s.Warnings = append(s.Warnings, at.warning("node %q: the gate %s only asks for a summary, and implies no review", node.ID, output.Gate))
		}
		if err := validateGates(at, gates); err != nil {
			return task, err
		}
		task.Gates = append(task.Gates, gates...)
	}
	task.Gates = append(task.Gates, node.Required...)
	task.Timeout, err = node.timeout(at)
	return task, cmp.Or(err, validateGates(at.key("required"), node.Required))
}

func (n dagNode) timeout(at place) (evidence.Duration, error) {
	const yearInMs = 365 * 24 * 3600 * 1000 // much more would overflow
	presets := map[string]time.Duration{
		"quick": 30 * time.Second, "default": 2 * time.Minute, "standard": 2 * time.Minute,
		"long-running": 30 * time.Minute, "unlimited": time.Hour,
	}
	preset, known := presets[n.TimeoutPreset]
	if !known && n.TimeoutPreset != "" && n.TimeoutMs == 0 {
		return 0, at.key("timeoutPreset").problem(fmt.Sprintf("unknown timeoutPreset %q", n.TimeoutPreset), suggest(n.TimeoutPreset, slices.Sorted(maps.Keys(presets))))
	}
	return evidence.Duration(cmp.Or(time.Duration(min(n.TimeoutMs, yearInMs))*time.Millisecond, preset)), nil
}
