package protect

import (
	"path"
	"regexp"
	"strings"

	"omk-ci/evidence/protect/testfile"
	"omk-ci/evidence/record"
)

// MayHoldTests reports, by path alone, whether Inspect could find a test or its data in the file.
func MayHoldTests(name string) bool {
	return testfile.Is(name) || path.Ext(name) == ".rs" || isInput(name) || soundsLikeTest(name)
}

func isInput(name string) bool { return path.Ext(name) == ".in" || path.Ext(name) == ".input" }

func soundsLikeTest(name string) bool {
	return testDeclaration(testfile.Language(name)) != "" && named(path.Base(name), "*test* *spec* *check*")
}

// isTest goes beyond the usual paths, for a runner can be told to collect any name.
func (in *inspection) isTest(changed record.Change) bool {
	name, tree := changed.Path, in.base
	if changed.Kind == record.Added {
		tree = in.change
	}
	if testfile.Is(name) {
		return true
	}
	if isInput(name) {
		stem := strings.TrimSuffix(name, path.Ext(name))
		return exists(tree, stem+".expected") || exists(tree, stem+".golden") || exists(tree, stem+".out")
	}
	// The text alone would also fit a program that carries its own tests, and that could then not be mended.
	return soundsLikeTest(name) && regexp.MustCompile(testDeclaration(testfile.Language(name))).Match(in.read(tree, name))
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
