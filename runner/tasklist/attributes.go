package tasklist

import (
	"slices"
	"strings"

	"omk-ci/evidence"
	"omk-ci/runner/spec"
)

// attribute is one of oh-my-kimichan's "> key: value" lines.
type attribute struct {
	line       int
	key, value string
}

func (b *box) attributes() (found []attribute) {
	for _, d := range b.prose()[1:] {
		parts := attributePattern().FindStringSubmatch(d.text)
		if parts == nil {
			continue
		}
		// Any other key with a capital, as in "> Note: ...", is prose.
		if key := strings.ToLower(parts[1]); key == parts[1] || slices.Contains(attributeKeys(), key) {
			found = append(found, attribute{d.line, key, parts[2]})
		}
	}
	return found
}

func attributeKeys() []string { return []string{"role", "deps", "files", "verify", "gate", "risk"} }

// configure applies the task's attributes. The order reads deps.
func (b *box) configure(task *spec.Task, src *source) error {
	attributes := b.attributes()
	var named []attribute
	for _, a := range attributes {
		switch word := strings.Trim(a.value, "`"); a.key {
		case "role":
			*task = task.WithForeignRole(word)
		case "risk":
			if strings.EqualFold(word, "high") {
				task.Retries = new(0)
			}
		case "files":
			for _, path := range a.values(",") {
				task.Gates = append(task.Gates, evidence.Gate{Type: evidence.FileExists, Path: path})
			}
		case "verify":
			for _, command := range a.values("\n") {
				task.Gates = append(task.Gates, evidence.Gate{Type: evidence.CommandPass, Command: command})
			}
		case "gate":
			named = append(named, attribute{a.line, a.key, word})
		case "deps":
		default:
			src.warn(a.line, "%q is only text for the worker: the keys are %s", a.key, strings.Join(attributeKeys(), ", "))
		}
	}
	if len(attributes) > 0 {
		task.Gates = append(task.Gates, b.gatesInText(task.Gates)...)
	}
	for _, a := range named {
		if err := addNamedGate(task, a.value); err != nil {
			return src.problem(a.line, err.Error(), "")
		}
	}
	return nil
}

// values returns the code spans of a value that starts with one, and otherwise its parts.
func (a attribute) values(separator string) (values []string) {
	parts := strings.Split(a.value, separator)
	if strings.HasPrefix(a.value, "`") && codePattern().MatchString(a.value) {
		parts = codeSpans(a.value)
	}
	for _, part := range parts {
		if part = strings.TrimSpace(part); part != "" && part != "none" {
			values = append(values, part)
		}
	}
	return values
}

func codeSpans(text string) (spans []string) {
	for _, parts := range codePattern().FindAllStringSubmatch(text, -1) {
		spans = append(spans, parts[1])
	}
	return spans
}

// addNamedGate adds nothing where files or verify has already said what the name stands for.
func addNamedGate(task *spec.Task, name string) error {
	meant := name
	if name == "test-pass" {
		meant = evidence.CommandPass
	}
	if slices.ContainsFunc(task.Gates, func(gate evidence.Gate) bool { return gate.Type == meant }) {
		return nil
	}
	if name == evidence.DiffNonempty {
		task.AllowEmpty = new(false)
	}
	gates, err := spec.ForeignGate(name, "")
	task.Gates = append(task.Gates, gates...)
	return err
}

// gatesInText reads backticked paths and test commands as gates, as oh-my-kimichan does. That is a guess, so it
// is not made for a task that removes something or expects a failure, and a later task may undo what it checks.
func (b *box) gatesInText(stated []evidence.Gate) (gates []evidence.Gate) {
	if reversalPattern().MatchString(codePattern().ReplaceAllString(b.text, "")) {
		return nil
	}
	seen := map[string]bool{}
	for _, gate := range stated {
		seen[gate.Path+gate.Command] = true
	}
	for _, span := range codeSpans(b.text) {
		gate := evidence.Gate{Final: new(false)}
		switch {
		case testPattern().MatchString(span):
			gate.Type, gate.Command = evidence.CommandPass, span
		case pathPattern().MatchString(span) && !strings.ContainsAny(span, " *<{$~"):
			gate.Type, gate.Path = evidence.FileExists, span
		}
		if !seen[span] && gate.Validate() == nil {
			seen[span], gates = true, append(gates, gate)
		}
	}
	return gates
}
