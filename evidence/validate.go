package evidence

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"omk-ci/evidence/glob"
	"omk-ci/evidence/shell"
)

// KeyError says which key of a gate is wrong. Message is a whole sentence that names the key.
type KeyError struct {
	Key     string
	Message string
}

func (e *KeyError) Error() string { return e.Message }

func keyErrorf(key, format string, args ...any) *KeyError {
	return &KeyError{Key: key, Message: fmt.Sprintf(format, args...)}
}

// key is a key that only some types of gate take.
type key struct {
	name  string
	set   bool
	text  string // for the label
	check func() error
}

func (g Gate) keys() []key {
	return []key{
		{"path", g.Path != "", g.Path, func() error { return validatePath(g.Path) }},
		{"paths", len(g.Paths) > 0, strings.Join(g.Paths, ", "), func() error { return validateGlobs(g.Paths...) }},
		{"command", g.Command != "", g.Command, func() error { return shell.Validate(g.Command) }},
		{"prompt", strings.TrimSpace(g.Prompt) != "", g.Prompt, nil},
		{"pattern", g.Pattern != "", "", func() error { return validatePattern(g.Pattern) }},
		{"timeout", g.Timeout != 0, "", nil},
		{"report", g.Report != "", "", func() error { return validateGlobs(g.Report) }},
		{"min_tests", g.MinTests != nil, "", func() error { return validateCount(*g.MinTests) }},
	}
}

// Validate returns a *KeyError for the first thing that is wrong with the gate.
func (g Gate) Validate() error {
	k, types := g.kind(), strings.Join(Types(), ", ")
	switch {
	case g.Type == "":
		return keyErrorf("type", "a gate needs a type: one of %s", types)
	case k.check == nil:
		return keyErrorf("type", "%q is not a gate type: use one of %s", g.Type, types)
	}
	for _, key := range g.keys() {
		required := slices.Contains(k.required, key.name)
		switch {
		case !key.set && required:
			return keyErrorf(key.name, "a %s gate needs the key %q", g.Type, key.name)
		case key.set && !required && !slices.Contains(k.optional, key.name):
			return keyErrorf(key.name, "a %s gate does not take the key %q: it belongs to %s", g.Type, key.name, takers(key.name))
		case key.set && key.check != nil:
			if err := key.check(); err != nil {
				return keyErrorf(key.name, "%s %v", key.name, err)
			}
		}
	}
	return g.validateOptions()
}

func (g Gate) validateOptions() error {
	if err := validateCount(g.Repeat); err != nil {
		return keyErrorf("repeat", "repeat %v", err)
	}
	if err := validateGlobs(g.Hidden...); err != nil {
		return keyErrorf("hidden", "hidden %v", err)
	}
	if err := validateGlobs(g.WhenChanged...); err != nil {
		return keyErrorf("when_changed", "when_changed %v", err)
	}
	switch {
	case g.HiddenFrom != "" && len(g.Hidden) == 0:
		return keyErrorf("hidden_from", "hidden_from needs hidden, the files to take from that commit")
	case g.FailsFirst && !g.ReadsTree():
		return keyErrorf("fails_first", "fails_first needs a gate that reads the tree, which %s does not", g.Type)
	case len(g.Hidden) > 0 && !g.ReadsTree():
		return keyErrorf("hidden", "hidden needs a gate that reads the tree, which %s does not", g.Type)
	}
	return nil
}

// takers names the types that take a key.
func takers(key string) string {
	var names []string
	for _, k := range kinds() {
		if slices.Contains(k.required, key) || slices.Contains(k.optional, key) {
			names = append(names, k.name)
		}
	}
	return strings.Join(names, " and ")
}

func validateGlobs(patterns ...string) error {
	for _, pattern := range patterns {
		if err := glob.Validate(pattern); err != nil {
			return fmt.Errorf("%q %w", pattern, err)
		}
	}
	return nil
}

// validatePath takes brackets and a leading ! as the plain characters that they are in a file's name.
func validatePath(name string) error {
	if err := glob.Validate(strings.NewReplacer("[", "_", "{", "_", "}", "_", "!", "_", `\`, "_").Replace(name)); err != nil {
		return fmt.Errorf("%q %w", name, err)
	}
	return nil
}

func validatePattern(pattern string) error {
	if _, err := regexp.Compile(pattern); err != nil {
		return fmt.Errorf("is not a regular expression in Go's syntax: %w", err)
	}
	return nil
}

func validateCount(n int) error {
	if n < 0 {
		return errors.New("cannot be negative")
	}
	return nil
}
