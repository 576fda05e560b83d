package spec

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"

	"omk-ci/evidence"
	"omk-ci/evidence/glob"
	"omk-ci/evidence/record"
	"omk-ci/evidence/shell"
)

// maxIDBytes leaves room for a suffix in a file name.
const maxIDBytes = 128

func policies() []string { return []string{string(Block), string(Abort), string(Ignore)} }

// RequireTreeGate refuses a job whose verdict would rest on nothing but a worker's activity and words.
func (s *Spec) RequireTreeGate() error {
	checks := func(gates []evidence.Gate) bool { return slices.ContainsFunc(gates, evidence.Gate.Decides) }
	if checks(s.Gates) || slices.ContainsFunc(s.Tasks, func(t Task) bool { return !t.Done && checks(t.Gates) }) {
		return nil
	}
	var at place
	if len(s.Tasks) > 0 {
		at = s.Tasks[0].origin
	}
	return at.problem("no gate checks the tree, so this run could not fail",
		"add a command-pass, tests-pass, file-exists or file-contains gate, or pass --gate COMMAND")
}

// CheckRoles refuses a task whose role is none of the known ones.
func (s *Spec) CheckRoles(known []string) error {
	for _, task := range s.Tasks {
		if !slices.Contains(known, task.Role) {
			return task.origin.key("role").problem(fmt.Sprintf("task %q has the unknown role %q", task.ID, task.Role),
				suggest(task.Role, known)+" (roles of your own go in .omk/roles/)")
		}
	}
	return nil
}

func (s *Spec) validateSettings(top place) error {
	defaults := top.key("defaults")
	for _, key := range []string{"id", "done"} {
		if defaults.value(key) != nil {
			return defaults.key(key).problem(key+" cannot have a default", "set it on each task")
		}
	}
	for i, gate := range s.Gates {
		if gate.Final != nil && !*gate.Final {
			return top.key("gates").item(i).key("final").problem("a final gate with final: false would never run", "move it to a task's gates, or remove final: false")
		}
	}
	env := top.key("env")
	for _, name := range slices.Sorted(maps.Keys(s.Env)) {
		if err := checkVariable(name); err != nil {
			return env.key(name).problem(fmt.Sprintf("env: %q %v", name, err), "")
		}
		if name == "PATH" && regexp.MustCompile(`\$\{?PATH\b`).MatchString(s.Env[name]) {
			return env.key(name).problem("env: values are not expanded, so PATH would lose every program", "set PATH inside the command that needs it")
		}
	}
	return cmp.Or(
		s.Agent.validate(top.key("agent")),
		checkEach(top, "setup", s.Setup, shell.Validate),
		checkEach(top, "secrets", s.Secrets, checkVariable),
		checkEach(top, "protect", s.Protect, glob.Validate),
		checkEach(top, "may_change", s.MayChange, glob.Validate),
		checkEach(top.key("sandbox"), "read", s.Sandbox.Read, checkFilled),
		checkEach(top.key("sandbox"), "write", s.Sandbox.Write, checkFilled),
		s.Defaults.validateOptions(defaults),
		validateGates(top.key("gates"), s.Gates),
	)
}

func (t Task) validate() error {
	if t.ID == "" {
		return t.origin.problem("this task has no id", "add id: NAME, which needs and reports know it by")
	}
	if err := CheckID(t.ID); err != nil {
		return t.origin.key("id").problem(fmt.Sprintf("the id %q %v", t.ID, err), "")
	}
	if strings.TrimSpace(t.Prompt) == "" {
		return t.origin.problem(fmt.Sprintf("task %q has no prompt", t.ID), "add prompt: TEXT, which says what to do")
	}
	return t.validateOptions(t.origin)
}

// validateOptions checks the keys that a task shares with the defaults.
func (t Task) validateOptions(at place) error {
	if policy := string(t.OnFailure); policy != "" && !slices.Contains(policies(), policy) {
		return at.key("on_failure").problem(fmt.Sprintf("unknown on_failure %q", policy), suggest(policy, policies()))
	}
	return cmp.Or(
		t.Agent.validate(at.key("agent")),
		checkEach(at, "may_change", t.MayChange, glob.Validate),
		validateGates(at.key("gates"), t.Gates),
	)
}

func (a Agent) validate(at place) error {
	if a.Model != "" && a.Command != "" {
		return at.problem("an agent has a model or a command, not both", "keep model for Kimi, or command for another program")
	}
	return cmp.Or(checkOptional(at, "command", a.Command, shell.Validate), checkOptional(at, "mcp", a.MCP, glob.Validate))
}

func validateGates(list place, gates []evidence.Gate) error {
	for i, gate := range gates {
		at := list.item(i)
		if gate.Type != "" && !slices.Contains(evidence.Types(), gate.Type) {
			return at.key("type").problem(fmt.Sprintf("unknown gate type %q", gate.Type), suggest(gate.Type, evidence.Types()))
		}
		if err := gate.Validate(); err != nil {
			if wrong, ok := errors.AsType[*evidence.KeyError](err); ok {
				at = at.key(wrong.Key)
			}
			return at.problem(err.Error(), "")
		}
	}
	return nil
}

func checkEach(parent place, key string, values []string, check func(string) error) error {
	for i, value := range values {
		if err := check(value); err != nil {
			return parent.key(key).item(i).problem(fmt.Sprintf("%s: %q %v", key, value, err), "")
		}
	}
	return nil
}

func checkOptional(parent place, key, value string, check func(string) error) error {
	if value == "" {
		return nil
	}
	return checkEach(parent, key, []string{value}, check)
}

// CheckID says what is wrong with an id. It names a folder of logs, so it must be a safe file name everywhere.
func CheckID(id string) error {
	unsafe := func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit) && !strings.ContainsRune("._-", r)
	}
	switch {
	case id == "" || id[0] == '.' || strings.ContainsFunc(id, unsafe):
		return errors.New("cannot name a folder: use letters, digits, dots, _ and -, and do not start with a dot")
	case len(id) > maxIDBytes:
		return fmt.Errorf("is too long: use at most %d bytes", maxIDBytes)
	case strings.HasPrefix(strings.ToLower(id), record.HelperPrefix):
		return fmt.Errorf("starts with %s, which marks the workers that omk-ci adds: choose another", record.HelperPrefix)
	case strings.EqualFold(id, "base.patch") || strings.HasPrefix(strings.ToLower(id), "job.") && strings.HasSuffix(strings.ToLower(id), ".json"):
		return errors.New("is the name of a file in the run folder: choose another")
	}
	return nil
}

func checkFilled(text string) error {
	if strings.TrimSpace(text) == "" {
		return errors.New("is empty: fill it in, or remove it")
	}
	return nil
}

func checkVariable(name string) error {
	jobOnly := []string{"GITHUB_TOKEN", "GH_TOKEN", "GITHUB_ENV", "GITHUB_PATH", "GITHUB_OUTPUT", "GITHUB_STATE", "GITHUB_STEP_SUMMARY", "GITHUB_EVENT_PATH"}
	switch {
	case !syntax.ValidName(name):
		return errors.New("is not a variable's name: use letters, digits and _, and do not start with a digit")
	case name == "KIMI_API_KEY":
		return errors.New("never reaches a worker: remove it, and set it only in the job that runs omk-ci")
	case slices.Contains(jobOnly, name) || strings.HasPrefix(name, "ACTIONS_"):
		return errors.New("would give workers control of the CI job: remove it, or pass a narrower token under another name")
	}
	return nil
}
