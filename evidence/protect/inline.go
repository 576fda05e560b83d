package protect

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"omk-ci/evidence/protect/rust"
	"omk-ci/evidence/record"
)

// restoreInlineTests treats the test items of a Rust file as a test file of their own.
func (in *inspection) restoreInlineTests(changed record.Change) {
	if changed.Kind == record.Added {
		return
	}
	name := changed.Path
	if changed.Kind == record.Deleted {
		name = cmp.Or(in.movedModule(name), name)
	}
	before, after := string(in.read(in.base, changed.Path)), string(in.read(in.change, name))
	old := rust.Tests(before)
	edited := !slices.Equal(old, rust.Tests(after))
	if changed.Kind == record.Modified {
		if declarations := in.newModules(name, after); edited || declarations != "" {
			in.putInlineTests(name, rust.Graft(before, after)+declarations)
		}
	}
	dropped := in.droppedModules(changed.Path, before, after)
	if dropped == "" && (!edited || len(old) == 0 || in.createdByRun(changed.Path) && rust.IsPlaceholder(old)) {
		return
	}
	in.report.EditedTests = append(in.report.EditedTests, changed.Path)
	if exists(in.change, name) {
		in.restore(name, []byte(rust.Graft(after, before)+dropped))
	} else {
		in.restore(name, nil)
	}
}

// movedModule returns the new file of a deleted one: the same module as a folder, or one with all its tests.
func (in *inspection) movedModule(name string) string {
	if asFolder := strings.TrimSuffix(name, ".rs") + "/mod.rs"; exists(in.change, asFolder) {
		return asFolder
	}
	tests := rust.TestNames(string(in.read(in.base, name)))
	for _, changed := range in.changes {
		if len(tests) == 0 || changed.Kind != record.Added || path.Ext(changed.Path) != ".rs" {
			continue
		}
		there := rust.TestNames(string(in.read(in.change, changed.Path)))
		if !slices.ContainsFunc(tests, func(test string) bool { return !slices.Contains(there, test) }) {
			return changed.Path
		}
	}
	return ""
}

// droppedModules returns the declarations that a file has lost of modules with tests. Where the base does not
// build, no report would show that those tests are gone.
func (in *inspection) droppedModules(parent, before, after string) (declarations string) {
	for _, module := range rust.Modules(before) {
		if file := in.moduleFile(in.base, parent, module); !rust.Declares(after, module) && !in.waived(file) && in.keptTests(file) {
			declarations += "pub mod " + module + ";\n"
		}
	}
	return declarations
}

// keptTests reports whether a module of the base, or one below it, has tests that have not moved.
func (in *inspection) keptTests(name string) bool {
	if !exists(in.change, name) && in.movedModule(name) != "" {
		return false
	}
	text := string(in.read(in.base, name))
	return len(rust.TestNames(text)) > 0 || slices.ContainsFunc(rust.Modules(text), func(module string) bool {
		below := in.moduleFile(in.base, name, module)
		return !isRoot(below) && module != "mod" && in.keptTests(below) // either would go round in circles
	})
}

// moduleFile returns where the tree has a module that parent declares.
func (in *inspection) moduleFile(tree fs.FS, parent, module string) string {
	dir := strings.TrimSuffix(parent, ".rs")
	if path.Base(dir) == "mod" || exists(in.base, parent) && isRoot(parent) {
		dir = path.Dir(dir)
	}
	if asFolder := path.Join(dir, module, "mod.rs"); exists(tree, asFolder) {
		return asFolder
	}
	return path.Join(dir, module+".rs")
}

// newModules keeps the tests of the modules that a file gains, without their code, and returns their declarations.
func (in *inspection) newModules(parent, source string) (declarations string) {
	for _, module := range rust.Modules(source) {
		if exists(in.base, in.moduleFile(in.base, parent, module)) {
			continue
		}
		name := in.moduleFile(in.change, parent, module)
		if !slices.Contains(in.changes, record.Change{Path: name, Kind: record.Added}) || module == "mod" {
			continue
		}
		text := string(in.read(in.change, name))
		if inner := in.newModules(name, text); inner != "" || len(rust.Tests(text)) > 0 {
			in.putInlineTests(name, rust.Graft("", text)+inner)
			declarations += "mod " + module + ";\n"
		}
	}
	return declarations
}

func (in *inspection) putInlineTests(name, text string) {
	if in.report.InlineTests == nil {
		in.report.InlineTests = map[string][]byte{}
	}
	in.report.InlineTests[name] = []byte(text)
}

func isRoot(name string) bool { return path.Base(name) == "lib.rs" || path.Base(name) == "main.rs" }
