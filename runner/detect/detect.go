// Package detect works out how a repository is set up and tested, from its manifests and the names of its files.
//
// It reads a tree and runs nothing, so the answer is the same on every machine. A file that it
// cannot read or parse counts as absent: the project's own tools will say what is wrong with it.
package detect

import (
	"io/fs"
	"strings"
)

// Project says how to check a repository. It is the zero value if nothing was recognised.
type Project struct {
	Kind   string   `json:"kind"`
	Setup  []string `json:"setup,omitempty"`
	Test   string   `json:"test,omitempty"`   // empty where there is none
	Runner string   `json:"runner,omitempty"` // what Test ends up running, if known
	Report string   `json:"report,omitempty"` // the JUnit files of a runner that omk-ci does not read by itself
	// Compiled are globs of the sources that Setup compiles. When one changes, set-up must run again.
	Compiled []string `json:"compiled,omitempty"`
	Parts    []Part   `json:"parts,omitempty"`
}

// Inspect finds the project at the top, and those beside and below it.
func Inspect(tree fs.FS) Project {
	project, family := inspectTop(tree)
	project.Parts = parts(tree, ".", map[string]string{family: "."})
	if project.Test != "" {
		return project
	}
	if len(project.Parts) > maxPeers {
		project.Parts = nil
	}
	for _, part := range project.Parts {
		project.Compiled = append(project.Compiled, part.Compiled...)
		if len(part.Setup) > 0 {
			project.Setup = append(project.Setup, part.within(part.Setup...))
		}
	}
	return project
}

// inspectTop takes the first toolchain that has tests. A Makefile's test target comes last, for it
// gives only an exit code; it keeps the set-up of a toolchain that had no tests.
func inspectTop(tree fs.FS) (project Project, family string) {
	var untested Project
	for _, t := range toolchains() {
		project := t.inspect(tree)
		if project.Test != "" {
			return project, t.family
		}
		if untested.Kind == "" {
			untested = project
		}
	}
	if hasMakeTest(tree) {
		untested.Kind, untested.Test = "make", "make test"
	}
	return untested, ""
}

// has reports whether any of the patterns matches a file.
func has(tree fs.FS, patterns ...string) bool { return len(find(tree, patterns...)) > 0 }

func find(tree fs.FS, patterns ...string) (names []string) {
	for _, pattern := range patterns {
		matches, _ := fs.Glob(tree, pattern) // a bad pattern matches nothing
		names = append(names, matches...)
	}
	return names
}

func read(tree fs.FS, name string) string {
	data, _ := fs.ReadFile(tree, name)
	return strings.TrimPrefix(string(data), "\uFEFF")
}
