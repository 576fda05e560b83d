package evidence

import (
	"context"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"omk-ci/evidence/record"
	"omk-ci/evidence/shell"
)

// mayFindNone names a shell function that runs a command, and takes exit code 5, "no tests", for a pass.
const mayFindNone = "omk_may_find_none"

// CheckOldTests is Check for a change whose tests were put back as the base had them. The gate may select or
// count on tests that the change adds, so here it needs none: only the old ones that it does select must pass.
func (g Gate) CheckOldTests(ctx context.Context, s Subject, withNewTests fs.FS) (record.Outcome, error) {
	g.MinTests = new(0)
	ranNothing := false
	g.Command = shell.Rewrite(g.Command, func(words []shell.Word) string {
		if call := g.searchNewTests(words, s, withNewTests); call != "" {
			return call
		}
		if call, selects := selectWithMaven(words); selects {
			return call
		}
		call, empty := selectOldTests(words, s)
		ranNothing = ranNothing || empty
		return call
	})
	if strings.Contains(g.Command, mayFindNone) {
		g.Command = mayFindNone + `() { "$@" || { code=$?; return $((code == 5 ? 0 : code)); }; }; ` + g.Command
	}
	if ranNothing {
		g.Type, g.Report = CommandPass, ""
	}
	return g.Check(ctx, s)
}

// selectWithMaven lets -Dtest match nothing.
func selectWithMaven(words []shell.Word) (call string, selects bool) {
	for _, word := range words {
		call, selects = call+word.Source+" ", selects || strings.HasPrefix(word.Text, "-Dtest=")
	}
	return call + "-DfailIfNoTests=false -Dsurefire.failIfNoSpecifiedTests=false", selects
}

// selectOldTests rewrites a call of Python's runners, which take a selection that matches no test for an error.
// Excusing that error afterwards would also excuse whatever the command had yet to run.
func selectOldTests(words []shell.Word, s Subject) (call string, empty bool) {
	runner := slices.IndexFunc(words, func(word shell.Word) bool {
		return slices.Contains([]string{"pytest", "pytest-3", "py.test", "unittest"}, path.Base(word.Text))
	})
	var kept []string
	dropped, selects := false, false
	for i, word := range words {
		if isArgument := runner >= 0 && i > runner && !strings.HasPrefix(word.Text, "-"); isArgument {
			if namesNewTest(word.Text, s) {
				dropped = true
				continue
			}
			_, err := fs.Stat(s.Change.Files, word.Text)
			selects = selects || err == nil || strings.ContainsAny(word.Text, "./"+shell.Unknown)
		}
		kept = append(kept, word.Source)
	}
	switch call = strings.Join(kept, " "); {
	case runner < 0:
		return "", false
	case dropped && !selects:
		return "true", true
	case !slices.ContainsFunc(words[runner:], isFilter):
		return call, false
	}
	return mayFindNone + " " + call, false
}

func isFilter(word shell.Word) bool {
	return strings.HasPrefix(word.Text, "-k") || strings.HasPrefix(word.Text, "-m")
}

// namesNewTest is true for tests/a.py::Class::name or tests.a.Class.name if the old form of the edited file lacks a part.
func namesNewTest(selector string, s Subject) bool {
	selector, _, _ = strings.Cut(strings.TrimPrefix(selector, "./"), "[")
	dotted := strings.NewReplacer(".py::", ".", "::", ".", "/", ".").Replace(selector)
	for _, change := range s.Changes {
		if change.Kind != record.Modified || path.Ext(change.Path) != ".py" {
			continue
		}
		// The command may run in a folder further down.
		for module := strings.ReplaceAll(strings.TrimSuffix(change.Path, ".py"), "/", "."); module != ""; _, module, _ = strings.Cut(module, ".") {
			if names, ok := strings.CutPrefix(dotted, module+"."); ok && names != "py" {
				old, err := fs.ReadFile(s.Change.Files, change.Path)
				return err == nil && slices.ContainsFunc(strings.Split(names, "."), func(name string) bool {
					return !regexp.MustCompile(`\b` + regexp.QuoteMeta(name) + `\b`).Match(old)
				})
			}
		}
	}
	return false
}
