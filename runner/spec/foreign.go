package spec

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"omk-ci/evidence"
)

// WithForeignRole returns the task in the role that one of oh-my-kimichan's maps to. Any other name stays as it is.
func (t Task) WithForeignRole(role string) Task {
	switch role {
	case "integrator", "devops", "architect":
		t.Role = "coder"
	case "qa":
		t.Role = "tester"
	case "writer":
		t.Role = "docs"
	case "orchestrator", "router", "interviewer":
		t.Role = "planner"
	case "researcher", "ontology", "vision-debugger":
		t.Role = "explorer"
	case "security", "aggregator":
		t.Role = "reviewer"
	default:
		t.Role = role
	}
	if role == "qa" || role == "architect" {
		t.AllowEmpty = new(true)
	}
	return t
}

// ForeignGate returns the gate, if any, that one of oh-my-kimichan's names stands for. ref is its path or command.
func ForeignGate(name, ref string) ([]evidence.Gate, error) {
	switch ref = strings.TrimSpace(ref); name {
	case "", "none":
		return nil, nil
	case evidence.FileExists:
		if ref == "" {
			return nil, errors.New("the gate file-exists names no file: add its path")
		}
		return []evidence.Gate{{Type: name, Path: ref}}, nil
	case evidence.CommandPass, "test-pass":
		if ref == "" && name == evidence.CommandPass {
			return nil, errors.New("the gate command-pass names no command: add one")
		}
		if ref != "" && !strings.ContainsAny(ref, " \t/") {
			ref = "npm run " + ref
		}
		return []evidence.Gate{{Type: evidence.CommandPass, Command: cmp.Or(ref, "npm test")}}, nil
	case "summary", "review-pass", evidence.SummaryPresent:
		return []evidence.Gate{{Type: evidence.SummaryPresent}}, nil
	case evidence.DiffNonempty:
		return []evidence.Gate{{Type: name}}, nil
	}
	known := []string{evidence.FileExists, evidence.CommandPass, "test-pass", "summary", "review-pass", evidence.SummaryPresent, evidence.DiffNonempty, "none"}
	return nil, fmt.Errorf("unknown gate %q: %s", name, suggest(name, known))
}
