package reach

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"omk-ci/evidence/protect/testfile"
	"omk-ci/evidence/shell"
)

const runsIt = "A gate runs this file to check the work"

var (
	wordsOf   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[A-Z]?[a-z0-9]+|[A-Z]+`) })
	runsTests = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\b(?:(?:go|npm|cargo|make) test|pytest|unittest|node --test|bats|rspec)\b`)
	})
	givesVerdict = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\b(?:assert|exit|exitCode|SystemExit|abort|throw|raise)\b`)
	})
)

// run follows a program of the repository. An empty language is taken from the file.
func (t *tracer) run(s *scope, file, language string, args []string) {
	if file == "" {
		return
	}
	if strings.ContainsAny(file, "*?") {
		matches, _ := fs.Glob(t.tree, file) // a bad pattern matches nothing
		for _, match := range matches {
			if !testfile.Is(match) && !strings.ContainsAny(match, "*?") {
				t.run(s, match, language, args)
			}
		}
		return
	}
	if !s.inspected {
		t.Programs[file] = true
	}
	text := read(t.tree, file)
	if language == "" {
		language = languageOf(file, text)
	}
	switch {
	case testfile.IsCase(file) || testfile.Is(file) && testfile.Declares(file, text): // it may be written or grow, and is judged twice
	case !t.isChecker(s, file, language, text, args):
		return
	default:
		t.checker(file, runsIt)
	}
	t.Roots[path.Dir(file)] = true
	if language == "shell" && t.first("run", file, s.dir) {
		t.shell(newScope(s.dir, file), text)
	}
}

// checker marks a file, and the checking code that it imports.
func (t *tracer) checker(file, reason string) {
	t.mark(file, reason)
	if !t.first("imports", file) {
		return
	}
	for _, imported := range Imports(t.tree, file) {
		if !testfile.Is(imported) && !inProductFolder(imported) && (soundsLikeChecker(imported) || inCheckerFolder(imported)) {
			t.checker(imported, "The script of a gate imports this file")
		}
	}
}

// isChecker tells a script that checks the work from the program that the task must write or mend.
// The cases go from the strongest sign to the weakest.
func (t *tracer) isChecker(s *scope, file, language, text string, args []string) bool {
	switch {
	case s.inspected && inProductFolder(file):
		return false
	case soundsLikeChecker(file) || testfile.Is(file) || language == "shell" && runsTests().MatchString(text):
		return true
	case s.inspected || testfile.IsCase(s.script):
		return false
	case inCheckerFolder(file):
		return true
	case inProductFolder(file) || hasWord(file, "app", "main", "cli", "index", "server", "hello"):
		return false
	case language == "shell":
		// What a checker starts with inputs of its own is most likely the program under test.
		return s.script == "" || exists(t.tree, file) && len(operands(args)) == 0
	}
	return slices.Contains(args, "test") || len(args) == 0 && givesVerdict().MatchString(text)
}

// source follows `. file`. A library of functions is the product, unless they sound like checks.
func (t *tracer) source(s *scope, file string) {
	if file == "" || isInstalled(file) || !t.first("source", file, s.script) {
		return
	}
	if strings.ContainsAny(file, "*?") {
		if soundsLikeChecker(file) || inCheckerFolder(file) {
			t.Sourced = append(t.Sourced, file)
		}
		return
	}
	t.Programs[file] = true
	text := read(t.tree, file)
	functions := shell.Functions(text)
	switch {
	case testfile.Is(file): // a helper, judged twice
	case soundsLikeChecker(file) || inCheckerFolder(file) && !testfile.IsCase(s.script) && len(functions) == 0,
		slices.ContainsFunc(functions, func(name string) bool { return soundsLikeChecker(name) || hasWord(name, "fail", "expect") }),
		!inProductFolder(file) && (hasWord(file, "common", "helper", "helpers", "env") || len(functions) == 0 && text != ""),
		inCheckerFolder(file) && inCheckerFolder(s.script):
		t.mark(file, "A gate's script sources this file")
	default:
		return
	}
	t.shell(s, text)
}

func languageOf(file, text string) string {
	firstLine, _, _ := strings.Cut(text, "\n")
	if strings.HasPrefix(firstLine, "#!") && slices.ContainsFunc(strings.Fields(firstLine[2:]), isShell) {
		return "shell"
	}
	return testfile.Language(file)
}

func soundsLikeChecker(file string) bool {
	return hasWord(file, "test", "tests", "runtests", "selftest", "check", "checks", "checker", "verify", "validate", "lint",
		"gate", "gates", "ci", "assert", "assertions", "smoke", "e2e", "acceptance", "harness", "grade", "grader", "judge",
		"rspec", "rake", "presubmit")
}

// hasWord looks at the words of a file's name, so that check_all.sh has "check" and checksum.sh has not.
func hasWord(file string, words ...string) bool {
	return slices.ContainsFunc(wordsOf().FindAllString(path.Base(file), -1), func(word string) bool {
		return slices.Contains(words, strings.ToLower(word))
	})
}

func inCheckerFolder(file string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(folder string) bool {
		return soundsLikeChecker(folder) || slices.Contains([]string{"scripts", "script", "tools", "hack", ".github"}, folder)
	})
}

func inProductFolder(file string) bool {
	return !inCheckerFolder(file) && slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(folder string) bool {
		return slices.Contains([]string{"src", "lib", "bin", "cmd", "app", "exe", "libexec", "examples", "dist"}, folder)
	})
}
