// Package testfile tells tests, their helpers and their data from product files.
package testfile

import (
	"path"
	"slices"
	"strings"
)

// Is reports whether the path alone puts the file on the side of the tests: a test, a helper or data.
func Is(name string) bool {
	if IsCase(name) || IsData(name) {
		return true
	}
	if inProduct(name) || strings.EqualFold(stem(name), "readme") {
		return false
	}
	if inFolder(name, "test", "tests", "__tests__", "__mocks__", "e2e", "cypress", "step_definitions",
		"testutil", "testutils", "testhelper", "testhelpers", "testsupport", "integrationtest", "testfixtures") {
		return true
	}
	// Outside these languages a folder named spec holds specifications, or a package that reads them.
	if inFolder(name, "spec") && slices.Contains([]string{"ruby", "javascript", "shell"}, Language(name)) {
		return true
	}
	return Language(name) != "" && slices.Contains([]string{"testhelper", "testhelpers", "testutil", "testutils"}, squash(stem(name)))
}

// IsCase reports whether a test runner would collect the file for its name.
func IsCase(name string) bool {
	if inProduct(name) {
		return false
	}
	stem := stem(name)
	switch Language(name) {
	case "go":
		return strings.HasSuffix(stem, "_test")
	case "javascript":
		return stem == "test" || stem == "tests" || strings.HasPrefix(stem, "test-") && !strings.HasPrefix(stem, "test-util") ||
			endsIn(stem, ".test", ".tests", ".spec", "_test", "-test", "-spec", ".cy", ".test-d")
	case "python":
		return stem == "test" || stem == "tests" || strings.HasPrefix(stem, "test_") || endsIn(stem, "_test", "_tests")
	case "ruby":
		return strings.HasPrefix(stem, "test_") && stem != "test_helper" || endsIn(stem, "_test", "_spec")
	case "rust":
		return stem == "tests" || stem == "test" || endsIn(stem, "_test", "_tests") || path.Base(path.Dir(name)) == "tests"
	case "java":
		return endsIn(stem, "Test", "Tests", "TestCase") || inFolder(name, "test") && (strings.HasPrefix(stem, "Test") || endsIn(stem, "IT", "Spec"))
	case "shell":
		return path.Ext(name) == ".bats" || strings.HasPrefix(stem, "test_") || endsIn(stem, "_test", ".test", "_spec")
	}
	return path.Ext(name) == ".feature"
}

// IsData reports whether the file is a fixture, a snapshot or an expected result.
func IsData(name string) bool {
	if inProduct(name) {
		return false
	}
	if inFolder(name, "testdata", "__fixtures__", "__snapshots__", "golden", "goldens", "cassettes") ||
		endsIn(name, ".golden", ".snap", ".snapshot", ".expected", ".ambr") {
		return true
	}
	words := strings.FieldsFunc(strings.ToLower(path.Base(name)), func(r rune) bool { return r == '.' || r == '_' || r == '-' })
	return Language(name) == "" && (inFolder(name, "fixtures", "expected", "snapshots") || slices.Contains(words, "expected") || slices.Contains(words, "golden")) ||
		inFolder(name, "fixtures") && inFolder(name, "test", "tests", "spec", "__tests__")
}

// Language names the family of a source file, and is empty for any other file.
func Language(name string) string {
	switch path.Ext(name) {
	case ".go":
		return "go"
	case ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts":
		return "javascript"
	case ".py":
		return "python"
	case ".rs":
		return "rust"
	case ".java", ".kt", ".groovy", ".scala":
		return "java"
	case ".rb":
		return "ruby"
	case ".sh", ".bash", ".bats", ".zsh":
		return "shell"
	}
	return ""
}

// inProduct covers Maven's layout, where a package may well be named test.
func inProduct(name string) bool {
	above, below, found := strings.Cut("/"+name, "/src/main/")
	return found && !inFolder(above+"/", "test", "tests", "testdata") &&
		(strings.HasPrefix(below, "resources/") || Language(name) == "java")
}

func inFolder(name string, folders ...string) bool {
	for folder := range strings.SplitSeq(path.Dir(name), "/") {
		if slices.Contains(folders, strings.ToLower(folder)) || !strings.HasPrefix(folder, "_") && slices.Contains(folders, squash(folder)) {
			return true
		}
	}
	return false
}

// squash makes test_data, test-data and TestData one name.
func squash(name string) string {
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(name, "_", ""), "-", ""))
}

func stem(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

func endsIn(name string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
}
