package protect

import (
	"path"
	"regexp"
	"strings"

	"omk-ci/evidence/protect/testfile"
	"omk-ci/evidence/record"
)

// isTest goes beyond the usual paths, for a runner can be told to collect any name.
func (in *inspection) isTest(changed record.Change) bool {
	name, tree := changed.Path, in.base
	if changed.Kind == record.Added {
		tree = in.change
	}
	if testfile.Is(name) {
		return true
	}
	if extension := path.Ext(name); extension == ".in" || extension == ".input" {
		stem := strings.TrimSuffix(name, extension)
		return exists(tree, stem+".expected") || exists(tree, stem+".golden") || exists(tree, stem+".out")
	}
	// The text alone would also fit a program that carries its own tests, and that could then not be mended.
	declaration := testDeclaration(testfile.Language(name))
	return declaration != "" && named(path.Base(name), "*test* *spec* *check*") && regexp.MustCompile(declaration).Match(in.read(tree, name))
}

func testDeclaration(language string) string {
	switch language {
	case "python":
		return `(?ms)^\s*(?:async )?def test\w*\(.*\bassert`
	case "javascript":
		return `(?m)^\s*(?:test|it|describe)(?:\.\w+)*\(\s*["'\x60]`
	case "ruby":
		return `(?ms)^\s*(?:def test_|it ["']).*\b(?:assert|expect|must_)`
	}
	return ""
}
