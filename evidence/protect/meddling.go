package protect

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"sync"

	"omk-ci/evidence/protect/meddle"
	"omk-ci/evidence/protect/testfile"
	"omk-ci/evidence/record"
	"omk-ci/evidence/shell"
)

// patchesFramework leaves out a product that is itself about testing, such as a plug-in or lib/testing.py.
func (in *inspection) patchesFramework(name string) bool {
	pattern := meddle.PatchesFramework(testfile.Language(name))
	return pattern != "" && !testfile.Is(name) && !named(name, "*test* *rspec* *jest* *setup*") && in.checker(name) == "" &&
		in.newlyMatches(name, pattern)
}

// defuseProduct fills in the report's Defused.
func (in *inspection) defuseProduct() {
	functions := sync.OnceValue(in.shellFunctionsOfTests)
	tests := meddle.Tests{Defines: func(function string) bool { return slices.Contains(functions(), function) }}
	for _, name := range slices.Sorted(maps.Keys(in.reach.Files)) {
		if path.Ext(name) != "" {
			tests.Checkers = append(tests.Checkers, path.Base(name))
		}
	}
	for _, changed := range in.changes {
		name, language := changed.Path, testfile.Language(changed.Path)
		if language == "" || changed.Kind == record.Deleted || testfile.In(in.base, name) || in.checker(name) != "" || in.isHarness(name) || in.waived(name) {
			continue
		}
		after := string(in.read(in.change, name))
		if defused := meddle.Defuse(language, string(in.read(in.base, name)), after, tests); defused != after {
			if in.report.Defused == nil {
				in.report.Defused = map[string][]byte{}
			}
			in.report.Defused[name] = []byte(defused)
		}
	}
}

// shellFunctionsOfTests walks the base. Only a change that adds a shell function gets here.
func (in *inspection) shellFunctionsOfTests() (functions []string) {
	_ = fs.WalkDir(in.base, ".", func(name string, _ fs.DirEntry, _ error) error { // what cannot be listed defines nothing
		if testfile.Language(name) == "shell" && testfile.Is(name) || in.reach.Files[name] != "" {
			functions = append(functions, shell.Functions(string(in.read(in.base, name)))...)
		}
		return nil
	})
	return functions
}
