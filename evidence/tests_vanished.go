package evidence

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"omk-ci/evidence/protect/testfile"
	"omk-ci/evidence/record"
	"omk-ci/evidence/testreport"
)

type testID struct{ suite, name string }

func idOf(c testreport.Case) testID     { return testID{c.Suite, cmp.Or(c.Lasting, c.Name)} }
func parentOf(c testreport.Case) testID { return testID{c.Suite, c.Parent} }

func index(cases []testreport.Case, id func(testreport.Case) testID) map[testID]int {
	counts := make(map[testID]int, len(cases))
	for _, c := range cases {
		counts[id(c)]++
	}
	return counts
}

// ran leaves out skipped tests, and the nameless cases that stand for a suite which did not load.
func ran(report testreport.Report) []testreport.Case {
	return slices.DeleteFunc(slices.Clone(report.Cases), func(c testreport.Case) bool {
		return c.Status == testreport.Skipped || c.Name == "" || c.Group || c.Status == testreport.Failed && standsForSuite(c)
	})
}

// standsForSuite knows the names that JUnit writers give to a failure outside any test.
func standsForSuite(c testreport.Case) bool {
	return c.Suite == c.Name && strings.ContainsAny(c.Name, "./") && !strings.Contains(c.Name, " ") ||
		slices.Contains([]string{"TestMain", "initializationError", "classMethod", "Test suite failed to run"}, c.Name) ||
		strings.HasPrefix(c.Message, "collection failure") || strings.Contains(c.Name, `" hook`)
}

// stable keeps the tests that ran under the same name both times.
func stable(first, second testreport.Report) []testreport.Case {
	again := index(ran(second), idOf)
	return slices.DeleteFunc(ran(first), func(c testreport.Case) bool { return again[idOf(c)] == 0 })
}

// vanished lists the tests that ran before and have no leave to stop.
func vanished(s Subject, before []testreport.Case, after testreport.Report) []testreport.Case {
	running := ran(after)
	unclaimed, parents, skipped := index(running, idOf), index(running, parentOf), index(withStatus(after, testreport.Skipped), idOf)
	present, old := index(running, idOf), index(before, idOf)
	sources := testSources{Subject: s, base: map[string]string{}}
	var gone, edited []testreport.Case
	for _, c := range before {
		if unclaimed[idOf(c)]--; unclaimed[idOf(c)] >= 0 {
			continue
		}
		nowSkipped := skipped[idOf(c)] > 0 && present[idOf(c)] == 0
		switch homes := sources.homes(c); {
		case s.Waived != nil && slices.ContainsFunc(homes, s.Waived):
		case nowSkipped:
			gone = append(gone, c)
		case parents[parentOf(c)] > 0 && sources.generated(c):
		case slices.ContainsFunc(homes, func(file string) bool { return sources.judgedTwice(c, file) }):
			edited = append(edited, c)
		default:
			gone = append(gone, c)
		}
	}
	// A test of an edited file was moved or renamed if a new one takes its place. Its old form must
	// still pass, in the second judgement.
	added := slices.DeleteFunc(running, func(c testreport.Case) bool { return old[idOf(c)] > 0 })
	// Several may be folded into the cases of one new function.
	oldFunctions := index(before, functionOf)
	folded := slices.DeleteFunc(slices.Clone(added), func(c testreport.Case) bool { return oldFunctions[functionOf(c)] > 0 })
	if len(index(edited, functionOf)) > max(len(index(added, functionOf)), len(folded)) {
		gone = append(gone, edited...)
	}
	return gone
}

// functionOf counts the generated cases of one function as one test.
func functionOf(c testreport.Case) testID {
	if c.Generated {
		return parentOf(c)
	}
	return idOf(c)
}

// testSources answers questions about the files that define tests.
type testSources struct {
	Subject
	base map[string]string
}

// text is empty for a file that the base lacks.
func (t testSources) text(name string) string {
	if _, known := t.base[name]; !known {
		content, _ := fs.ReadFile(t.Base.Files, name)
		t.base[name] = string(content)
	}
	return t.base[name]
}

// generated also covers a title that is computed, as by test.each, and so is not in the test's file.
func (t testSources) generated(c testreport.Case) bool {
	file := findFile(t.Base.Files, c.Dir, c.File)
	return c.Generated || file != "" && c.Title != "" && !strings.Contains(t.text(file), c.Title)
}

// homes gives the test's file or, where its runner names none, the changed files that look like it.
func (t testSources) homes(c testreport.Case) []string {
	if file := cmp.Or(findFile(t.Base.Files, c.Dir, c.File), findFile(t.Base.Files, c.Dir, c.Suite)); file != "" {
		return []string{file}
	}
	var files []string
	for _, change := range t.Changes {
		if change.Kind != record.Added && defines(change.Path, t.text(change.Path), c) {
			files = append(files, change.Path)
		}
	}
	return files
}

func defines(file, text string, c testreport.Case) bool {
	switch extension := path.Ext(file); extension {
	case ".go":
		return (c.Dir == "" || c.Dir == path.Dir(file)) && strings.Contains(text, "func "+c.Title+"(")
	case ".rs":
		return strings.Contains(text, strings.TrimPrefix(c.Title, "fn ")+"(")
	case ".py", ".java", ".kt":
		class := strings.FieldsFunc(c.Suite, func(r rune) bool { return r == '.' || r == '$' })
		return slices.Contains(class, strings.TrimSuffix(path.Base(file), extension))
	}
	// A name may be the titles of its groups and its own, joined by spaces.
	for title := c.Title; title != ""; _, title, _ = strings.Cut(title, " ") {
		for _, quote := range []string{`"`, "'", "`"} {
			if strings.Contains(text, quote+title+quote) {
				return true
			}
		}
	}
	return c.Title != "" && strings.Contains(text, c.Title)
}

// judgedTwice reports whether this tree has another form of a file whose old tests get a run of their own.
// Of a Rust source file those are the inline tests, but not the examples in its comments.
func (t testSources) judgedTwice(c testreport.Case, file string) bool {
	now, _ := fs.ReadFile(t.Change.Files, file) // a deleted file is empty
	return string(now) != t.text(file) && (testfile.In(t.Base.Files, file) || path.Ext(file) == ".rs" && c.File == "")
}
