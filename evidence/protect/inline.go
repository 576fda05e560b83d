package protect

import (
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
	if slices.Equal(old, rust.Tests(after)) {
		return
	}
	if changed.Kind == record.Modified {
		if in.report.InlineTests == nil {
			in.report.InlineTests = map[string][]byte{}
		}
		in.report.InlineTests[name] = []byte(rust.Graft(before, after))
	}
	if len(old) == 0 {
		return
	}
	in.report.EditedTests = append(in.report.EditedTests, changed.Path)
	if exists(in.change, name) {
		in.restore(name, []byte(rust.Graft(after, before)))
	} else {
		in.restore(name, nil)
	}
}
