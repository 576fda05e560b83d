package protect

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"omk-ci/evidence/plain"
	"omk-ci/evidence/protect/reach"
)

// Describe tells a worker what is protected. The same inputs give the same text.
func Describe(base fs.FS, rules Rules) string {
	lines := []string{
		"You may add tests and add cases to existing ones. Existing tests and their data must still pass in their old form.",
		"Do not add or change: the spec, .omk/, CI workflows, AGENTS.md, .kimi-code/, or installed packages such as node_modules.",
		"Do not add or change test-harness files (conftest.py, runner configurations and their set-up files) or the scripts that gates run.",
		"In manifests you may change versions and add dependencies. Leave alone the scripts that gates run, install hooks, " +
			"runner settings, and where an existing dependency comes from.",
	}
	if rules.NewProject {
		lines = append(lines, "This is a new project, so you may create the manifest and the test harness.")
	}
	if names := protectedNames(base, rules); len(names) > 0 {
		lines = append(lines, "Protected here: "+list(names)+".")
	}
	if len(rules.MayChange) > 0 {
		lines = append(lines, "As an exception, you may change: "+list(rules.MayChange)+".")
	}
	return "- " + strings.Join(lines, "\n- ")
}

func protectedNames(base fs.FS, rules Rules) []string {
	traced := reach.Trace(base, rules.Commands)
	names := slices.Concat(rules.Protect, rules.Spec)
	for name := range traced.Files {
		if info, err := fs.Stat(base, name); err == nil && !info.IsDir() {
			names = append(names, name)
		}
	}
	for script := range traced.Scripts {
		manifest := path.Join(script.Dir, "package.json")
		if text, _ := fs.ReadFile(base, manifest); strings.Contains(string(text), `"`+script.Name+`"`) { // it need not exist
			names = append(names, fmt.Sprintf("the script %q of %s", script.Name, manifest))
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return slices.Contains(rules.MayChange, name) })
}

// list keeps a monorepo from filling the prompt.
func list(names []string) string {
	const limit = 30
	return plain.List(names, limit, func(name string) string { return name })
}
