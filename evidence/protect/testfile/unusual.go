package testfile

import (
	"io/fs"
	"path"
	"regexp"
	"strings"
)

// In is Is for a file of a tree. It goes beyond the usual paths, for a runner can be told to collect any name.
func In(tree fs.FS, name string) bool {
	if Is(name) {
		return true
	}
	if isInput(name) {
		for _, extension := range []string{".expected", ".golden", ".out"} {
			if _, err := fs.Lstat(tree, strings.TrimSuffix(name, path.Ext(name))+extension); err == nil {
				return true
			}
		}
	}
	// The text alone would also fit a program that carries its own tests, and that could then not be mended.
	if !soundsLikeTest(name) {
		return false
	}
	text, _ := fs.ReadFile(tree, name) // what is absent declares nothing
	return Declares(name, string(text))
}

// Declares reports whether a Python, JavaScript or Ruby file has test cases in its text.
func Declares(name, text string) bool {
	pattern := declaration(Language(name))
	return pattern != "" && regexp.MustCompile(pattern).MatchString(text)
}

// MayHold reports, by path alone, whether there could be a test or its data in the file.
func MayHold(name string) bool {
	return Is(name) || path.Ext(name) == ".rs" || isInput(name) || soundsLikeTest(name)
}

func isInput(name string) bool { return path.Ext(name) == ".in" || path.Ext(name) == ".input" }

func soundsLikeTest(name string) bool {
	base := strings.ToLower(path.Base(name))
	return declaration(Language(name)) != "" && (strings.Contains(base, "test") || strings.Contains(base, "spec") || strings.Contains(base, "check"))
}

func declaration(language string) string {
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
