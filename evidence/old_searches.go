package evidence

import (
	"bytes"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"omk-ci/evidence/glob"
	"omk-ci/evidence/protect/testfile"
	"omk-ci/evidence/shell"
)

// maxInlined keeps a command well within what the kernel takes.
const maxInlined = 32 << 10

// restoredTest is a file of test code whose old form was put back.
type restoredTest struct {
	path     string
	old, now []byte
}

func restoredTests(s Subject, withNewTests fs.FS) (tests []restoredTest) {
	for _, change := range s.Changes {
		if testfile.Language(change.Path) == "" {
			continue
		}
		old, _ := fs.ReadFile(s.Change.Files, change.Path) // a file that is absent holds nothing
		if now, _ := fs.ReadFile(withNewTests, change.Path); !bytes.Equal(old, now) {
			tests = append(tests, restoredTest{change.Path, old, now})
		}
	}
	return tests
}

// searchNewTests rewrites a grep that asks for a new test, which the old tests cannot hold.
func (g Gate) searchNewTests(words []shell.Word, s Subject, withNewTests fs.FS) (call string) {
	if !slices.Contains([]string{"grep", "egrep", "rg"}, words[0].Text) {
		return ""
	}
	tests := restoredTests(s, withNewTests)
	if call := withNewText(words, tests); call != "" {
		return call
	}
	operands := slices.DeleteFunc(slices.Clone(words[1:]), func(word shell.Word) bool {
		return strings.HasPrefix(word.Text, "-") && !strings.Contains(word.Text, " ")
	})
	if len(operands) == 0 {
		return ""
	}
	folders, terms := operands[1:], regexp.MustCompile(`\w{3,}`).FindAllString(strings.ToLower(operands[0].Text), -1)
	// Where a runner's report decides about the tests, no search of its output has to.
	readsReported := len(folders) == 0 && g.testPlan(s).Certain
	for _, test := range tests {
		isNew := func(term string) bool {
			return bytes.Contains(bytes.ToLower(test.now), []byte(term)) && !bytes.Contains(bytes.ToLower(test.old), []byte(term))
		}
		inFolder := slices.ContainsFunc(folders, func(folder shell.Word) bool { return glob.Match([]string{folder.Text}, test.path) })
		if (inFolder || readsReported) && slices.ContainsFunc(terms, isNew) {
			return "cat >/dev/null"
		}
	}
	return ""
}

// withNewText gives a search the new form of each test that it names, or is empty if it names none.
func withNewText(words []shell.Word, tests []restoredTest) string {
	sources, replaced := make([]string, len(words)), false
	for i, word := range words {
		sources[i] = word.Source
		at := slices.IndexFunc(tests, func(test restoredTest) bool {
			return i > 1 && len(test.now) <= maxInlined && strings.HasSuffix("/"+test.path, "/"+strings.TrimPrefix(word.Text, "./"))
		})
		if at < 0 {
			continue
		}
		if text, err := syntax.Quote(string(tests[at].now), syntax.LangBash); err == nil {
			sources[i], replaced = "<(printf %s "+text+")", true
		}
	}
	if !replaced {
		return ""
	}
	return strings.Join(sources, " ")
}
