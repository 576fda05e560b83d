package protect

import (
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
	// A module that grows into a folder is still the same module.
	if moved := strings.TrimSuffix(name, ".rs") + "/mod.rs"; changed.Kind == record.Deleted && exists(in.change, moved) {
		name = moved
	}
	before, after := string(in.read(in.base, changed.Path)), string(in.read(in.change, name))
	old := rust.Tests(before)
	edited := !slices.Equal(old, rust.Tests(after))
	if changed.Kind == record.Modified {
		if declarations := in.newModules(name, after); edited || declarations != "" {
			in.putInlineTests(name, rust.Graft(before, after)+declarations)
		}
	}
	if !edited || len(old) == 0 || in.createdByRun(changed.Path) && rust.IsPlaceholder(old) {
		return
	}
	in.report.EditedTests = append(in.report.EditedTests, changed.Path)
	if exists(in.change, name) {
		in.restore(name, []byte(rust.Graft(after, before)))
	} else {
		in.restore(name, nil)
	}
}

// newModules keeps the tests of the modules that a file gains, without their code, and returns their declarations.
func (in *inspection) newModules(parent, source string) (declarations string) {
	dir := strings.TrimSuffix(parent, ".rs")
	if path.Base(dir) == "mod" || exists(in.base, parent) && (path.Base(dir) == "lib" || path.Base(dir) == "main") {
		dir = path.Dir(dir)
	}
	for _, module := range rust.Modules(source) {
		name, asFolder := path.Join(dir, module+".rs"), path.Join(dir, module, "mod.rs")
		if exists(in.base, name) || exists(in.base, asFolder) {
			continue
		}
		if exists(in.change, asFolder) {
			name = asFolder
		}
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
