package protect_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"omk-ci/evidence/protect"
	"omk-ci/evidence/record"
)

func expectRestored(t *testing.T, report protect.Report, want ...string) {
	t.Helper()
	if got := slices.Sorted(maps.Keys(report.Restore)); !slices.Equal(got, want) || len(report.Violations) > 0 {
		t.Errorf("restores %q, want %q; violations %v", got, want, report.Violations)
	}
}

func TestMovedHelperLeavesTheSecondTree(t *testing.T) {
	report := golang.inspect(t, files{
		"calc/old_test.go": "~func helper() {}\n => ", "calc/helper_test.go": "package calc\nfunc helper() {}",
		"db/db_test.go": "package db", "db/testdata/rows": "", "internal/testutil/fake.go": "package testutil",
	})
	expectRestored(t, report, "calc/helper_test.go", "calc/old_test.go")
	if !slices.Equal(report.EditedTests, []string{"calc/old_test.go"}) || len(report.Tests) != 5 {
		t.Errorf("edited %q of %q", report.EditedTests, report.Tests)
	}
}

func TestNewWorkspaceKeepsItsTests(t *testing.T) {
	edits := files{"src/calc.test.ts": "+x", "src/new.test.ts": "", "packages/c/package.json": "{}", "packages/c/c.test.js": ""}
	expectRestored(t, node.inspect(t, edits), "src/calc.test.ts", "src/new.test.ts")
}

func TestWhatAGateNamesStaysInTheSecondTree(t *testing.T) {
	edits := files{"tests/test_calc.py": "+x", "tests/api/test_new.py": "", "tests/api/data.json": "{}"}
	for _, gate := range []string{"pytest tests/api/test_new.py", "cd tests && pytest api", "pytest tests/api/*.py", "python -m unittest tests.api.test_new.T"} {
		expectRestored(t, python.gate(gate).inspect(t, edits), "tests/test_calc.py")
	}
	expectRestored(t, python.gate("pytest tests").inspect(t, edits), "tests/api/data.json", "tests/api/test_new.py", "tests/test_calc.py")
}

func TestMayChangeWaivesBothRules(t *testing.T) {
	waived := python
	waived.rules.MayChange = []string{"tests/test_calc.py", "**/conftest.py", "pyproject.toml"}
	report := waived.inspect(t, files{"tests/test_calc.py": "", "tests/conftest.py": "x", "pyproject.toml": "", "tests/builders.py": "n = 1"})
	expectRestored(t, report)
	if !slices.Equal(report.EditedTests, []string{"tests/test_calc.py"}) {
		t.Errorf("edited tests: %q", report.EditedTests)
	}
}

func TestSpecAddsProtection(t *testing.T) {
	strict := golang
	strict.rules.Protect, strict.rules.Spec, strict.rules.NewProject = []string{"migrations/**"}, []string{"plan/job.yaml"}, true
	if got := strict.inspect(t, files{"migrations/1.sql": "", "plan/job.yaml": "", "plan/notes.md": ""}).Violations; len(got) != 2 {
		t.Errorf("got %v, want the migration and the spec", got)
	}
}

func TestNewProjectMayCreateItsHarness(t *testing.T) {
	empty := project{files: files{"README.md": ""}}.gate("npm test")
	harness := files{"package.json": `{"scripts": {"test": "jest"}}`, "jest.config.js": ""}
	if got := empty.inspect(t, harness).Violations; len(got) != 2 {
		t.Errorf("outside a new project: %v", got)
	}
	empty.rules.NewProject = true
	expectRestored(t, empty.inspect(t, harness))

	later, edit := empty.with(harness), files{"jest.config.js": "+x"}
	if got := later.inspect(t, edit).Violations; len(got) != 1 {
		t.Errorf("a harness that the run did not create: %v", got)
	}
	later.rules.Origin = empty.files.tree()
	expectRestored(t, later.inspect(t, edit))
}

func TestInlineTestsAreGraftedBothWays(t *testing.T) {
	const old, added = "assert_eq!(super::add(), 2)", "assert_eq!(super::add(), 3)"
	report := cargo.inspect(t, files{"src/lib.rs": strings.NewReplacer("{ 1 }", "{ 3 }", old, added).Replace(cargo.files["src/lib.rs"])})
	second, first := string(report.Restore["src/lib.rs"]), string(report.InlineTests["src/lib.rs"])
	if !strings.Contains(second, "{ 3 }") || !strings.Contains(second, old) || strings.Contains(second, added) {
		t.Errorf("want new code and old tests:\n%s", second)
	}
	if !strings.Contains(first, "{ 1 }") || !strings.Contains(first, added) || len(report.Tests) > 0 {
		t.Errorf("want old code and new tests, and no whole file in %q:\n%s", report.Tests, first)
	}
	moved := cargo.with(files{"src/plain.rs": cargo.files["src/lib.rs"]})
	expectRestored(t, moved.inspect(t, files{"src/plain.rs": gone, "src/plain/mod.rs": "pub fn add() {}"}), "src/plain/mod.rs")
}

func TestNeedsManifest(t *testing.T) {
	for _, c := range []struct {
		project project
		command string
		want    bool
	}{
		{golang, "go test ./...", false}, {golang, "cd calc && go test", false}, {golang, "sh check.sh", false},
		{python, "pytest", false}, {node, "npm test", false}, {shell, "make test", false},
		{golang, "npm test", true}, {golang, "make test", true}, {golang, "python3 -m pytest", true},
		{node, "cd web && npm test", true}, {node, "CI=1 cargo test", true}, {node, "go test ./...", true},
	} {
		if got := protect.NeedsManifest(c.project.files.tree(), c.command); got != c.want {
			t.Errorf("%s in %q: got %t", c.command, c.project.rules.Commands, got)
		}
	}
}

func TestIsManifest(t *testing.T) {
	for name, want := range map[string]bool{"a/package.json": true, "uv.lock": true, "requirements/dev.txt": true, "a.json": false, "testdata/go.mod": false} {
		if protect.IsManifest(name) != want {
			t.Errorf("%s: want %t", name, want)
		}
	}
}

func TestDescribeNamesWhatGatesRun(t *testing.T) {
	both := shell.with(node.files).gate("make test", "npm test")
	both.rules.MayChange = []string{"rules.mk"}
	protected, exceptions, _ := strings.Cut(protect.Describe(both.files.tree(), both.rules), "As an exception")
	for text, want := range map[string]bool{"scripts/all.sh": true, `the script "unit" of package.json`: true, "greet.sh": false, "rules.mk": false} {
		if strings.Contains(protected, text) != want {
			t.Errorf("%s: want %t in\n%s", text, want, protected)
		}
	}
	if !strings.Contains(exceptions, "rules.mk") {
		t.Errorf("exceptions: %q", exceptions)
	}
}

// Whatever a command, a script or a manifest holds, a change to the harness is still found.
func FuzzInspect(f *testing.F) {
	every := files{}
	for _, p := range []project{golang, node, python, cargo, java, ruby, shell} {
		maps.Copy(every, p.files)
	}
	names := slices.Sorted(maps.Keys(every))
	for i, name := range names {
		f.Add(uint8(i), every[name], "make test; npm test")
	}
	f.Add(uint8(0), "", "make test; n\x83m test")
	f.Fuzz(func(t *testing.T, pick uint8, text, command string) {
		name := names[int(pick)%len(names)]
		p := project{files: every}.with(files{name: "\n" + text}).gate(command)
		report := p.inspect(t, files{name: "+" + text, "conftest.py": ""})
		if !slices.ContainsFunc(report.Violations, func(found protect.Finding) bool { return found.Path == "conftest.py" }) {
			t.Errorf("got %v", report.Violations)
		}
	})
}

func BenchmarkInspect(b *testing.B) {
	edits := files{}
	for i := range 1000 {
		edits[fmt.Sprintf("src/part%d/file%d.ts", i%10, i)] = ""
	}
	for b.Loop() {
		node.inspect(b, edits)
	}
}

func TestOnlyANewProjectMayDropCargosPlaceholder(t *testing.T) {
	base := files{"src/lib.rs": `#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_works() {
        let result = add(2, 2);
        assert_eq!(result, 4);
    }
}`}
	change, changes := files{"src/lib.rs": "pub fn real() {}"}, []record.Change{{Path: "src/lib.rs", Kind: record.Modified}}
	for _, isNew := range []bool{true, false} {
		report, err := protect.Inspect(base.tree(), change.tree(), changes, protect.Rules{NewProject: isNew, Origin: files{}.tree()})
		if judgedTwice := len(report.Restore) > 0; err != nil || judgedTwice == isNew {
			t.Errorf("new project: %v; judged twice: %v; %v", isNew, judgedTwice, err)
		}
	}
}
