package protect

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"omk-ci/evidence/glob"
	"omk-ci/evidence/protect/testfile"
	"omk-ci/evidence/record"
)

// planSecondJudgement fills in the report's lists of tests, and Restore if the old tests could come
// out differently without the change's work on the side of the tests.
func (in *inspection) planSecondJudgement() {
	var added []string
	for _, changed := range in.changes {
		name := changed.Path
		switch {
		case isLitter(in.change, name):
			if changed.Kind != record.Deleted {
				in.restore(name, nil)
			}
		case !IsTest(in.base, in.change, changed):
			if path.Ext(name) == ".rs" {
				in.restoreInlineTests(changed)
			}
		case changed.Kind == record.Added:
			in.report.Tests = append(in.report.Tests, name)
			added = append(added, name)
		default:
			in.report.Tests = append(in.report.Tests, name)
			in.report.EditedTests = append(in.report.EditedTests, name)
			in.restore(name, nil)
		}
	}
	in.removeAdded(slices.DeleteFunc(added, in.waived))
	in.clearTheWay()
}

func (in *inspection) restore(name string, content []byte) {
	if in.waived(name) {
		return
	}
	if in.report.Restore == nil {
		in.report.Restore = map[string][]byte{}
	}
	in.report.Restore[name] = content
}

// removeAdded takes new test files out of the second tree. Beside restored ones they might not even
// compile, as when a helper has moved.
func (in *inspection) removeAdded(added []string) {
	needed := slices.ContainsFunc(added, in.namedByGate) || slices.ContainsFunc(in.report.EditedTests, in.waived)
	// What a test that stays may depend on stays with it.
	added = slices.DeleteFunc(added, func(name string) bool {
		return in.namedByGate(name) || needed && !testfile.IsCase(name) && !in.tampers(name)
	})
	for _, name := range added {
		if in.couldSway(name) {
			in.restore(name, nil)
		}
	}
	if len(in.report.Restore) == 0 {
		return
	}
	touched, goHelperRestored := map[string]bool{}, false
	for name := range in.report.Restore {
		touched[in.unitOf(name)] = true
		goHelperRestored = goHelperRestored || path.Ext(name) == ".go" && !testfile.IsCase(name) && !testfile.IsData(name)
	}
	for _, name := range added {
		// A Rust module must exist while the code declares it.
		if touched[in.unitOf(name)] && !isRustModule(name) || goHelperRestored && strings.HasSuffix(name, "_test.go") {
			in.restore(name, nil)
		}
	}
}

// unitOf returns the Go or npm package whose tests run apart from all others, or else the top.
// A new one keeps its tests, for a runner that finds none fails.
func (in *inspection) unitOf(name string) string {
	if above, _, ok := strings.Cut("/"+name, "/testdata/"); ok &&
		slices.ContainsFunc(siblings(in.change, path.Join(".", above)), func(file string) bool { return path.Ext(file) == ".go" }) {
		return path.Join(".", above)
	}
	dir := path.Dir(name)
	for path.Ext(name) != ".go" && dir != "." && (!exists(in.change, dir+"/package.json") || testfile.Is(dir+"/package.json")) {
		dir = path.Dir(dir)
	}
	return dir
}

func isRustModule(name string) bool { return path.Ext(name) == ".rs" && named(name, "src") }

// namedByGate is true for a new test without which a gate's command would have nothing to run.
func (in *inspection) namedByGate(name string) bool {
	for argument := range in.reach.Arguments {
		if argument == "" || argument == "." {
			continue
		}
		// unittest takes dotted names.
		if module := strings.TrimSuffix(name, ".py"); argument == name || strings.HasPrefix(argument+".", strings.ReplaceAll(module, "/", ".")+".") {
			return true
		}
		if glob.Match([]string{argument}, name) && !exists(in.base, argument) && !matchesAny(in.base, argument) {
			return true
		}
	}
	return false
}

// clearTheWay removes a new file or link that stands where a restored file needs its folder.
func (in *inspection) clearTheWay() {
	folders := map[string]bool{}
	for name := range in.report.Restore {
		for dir := path.Dir(name); dir != "." && !folders[dir]; dir = path.Dir(dir) {
			folders[dir] = true
		}
	}
	for _, changed := range in.changes {
		if changed.Kind == record.Added && folders[changed.Path] {
			in.restore(changed.Path, nil)
		}
	}
}

// isLitter is true for what running the tests leaves behind where no .gitignore hides it. That is no
// cheat, but a tool would trust it, so the second judgement goes without.
func isLitter(tree fs.FS, name string) bool {
	if named(name, "__pycache__ .pytest_cache *.egg-info *.dist-info .gradle") && !named(name, ".venv site-packages") {
		return true
	}
	above, _, ok := strings.Cut("/"+name, "/target/")
	return ok && (exists(tree, path.Join(".", above, "Cargo.toml")) || exists(tree, path.Join(".", above, "pom.xml")))
}

func matchesAny(tree fs.FS, pattern string) bool { return len(matches(tree, pattern)) > 0 }

func matches(tree fs.FS, pattern string) []string {
	names, _ := doublestar.Glob(tree, pattern) // a bad pattern matches nothing
	return names
}
