// Package protect finds the ways in which a change could pass its gates by changing the gates.
//
// It reads two trees and runs nothing. Files that decide how work is checked may not change. Tests
// may, but then the old ones decide: the report says how to build the tree for a second judgement,
// and the caller holds it.
package protect

import (
	"io/fs"
	"path"
	"slices"

	"omk-ci/evidence/glob"
	"omk-ci/evidence/protect/testfile"
	"omk-ci/evidence/record"
)

// Rules are what a spec adds to the default protection.
type Rules struct {
	Protect    []string // more globs that may not change
	MayChange  []string // globs for which both rules are waived
	Commands   []string // of all gates and set-up
	Spec       []string // the spec's files in the repository
	NewProject bool     // the run may create manifest and harness
	// Origin is the tree that the run started from, if that is not the base. In a new project, what
	// an earlier task created stays open to later ones.
	Origin fs.FS
}

// Finding is a change that is not allowed.
type Finding struct {
	Path   string
	Reason string // a sentence that a worker can act on
}

// Report is what Inspect found.
type Report struct {
	Violations []Finding
	// EditedTests are the existing tests and test data that were edited or deleted, waived ones too.
	EditedTests []string
	// Restore turns the change into the tree of the second judgement, and is empty if none is needed.
	// A nil value means "as the base has it, or absent".
	Restore map[string][]byte
	// Tests are all added, changed and deleted tests and test data. Laid over the base, they give the
	// tree for fails_first.
	Tests []string
	// InlineTests completes that tree: Rust files with the old code and the new inline tests.
	InlineTests map[string][]byte
}

// Inspect judges the changes that lead from base to change.
func Inspect(base, change fs.FS, changes []record.Change, rules Rules) (Report, error) {
	var report Report
	for _, changed := range changes {
		waived := glob.Match(rules.MayChange, changed.Path)
		if !waived && (glob.Match(rules.Protect, changed.Path) || slices.Contains(rules.Spec, changed.Path) || path.Base(changed.Path) == "conftest.py") {
			report.Violations = append(report.Violations, Finding{changed.Path, "It is protected: leave it as it was."})
		}
		if !IsTest(changed.Path) {
			continue
		}
		report.Tests = append(report.Tests, changed.Path)
		if changed.Kind != record.Added {
			report.EditedTests = append(report.EditedTests, changed.Path)
			if report.Restore == nil {
				report.Restore = map[string][]byte{}
			}
			if !waived {
				report.Restore[changed.Path] = nil
			}
		}
	}
	return report, nil
}

// IsTest reports whether the file is a test, a test helper or test data.
func IsTest(name string) bool { return testfile.Is(name) }

// IsManifest reports whether the file is a manifest or a lock file, after whose change set-up runs again.
func IsManifest(name string) bool {
	return slices.Contains([]string{"package.json", "package-lock.json", "go.mod", "go.sum", "pyproject.toml", "Cargo.toml"}, path.Base(name))
}

// NeedsManifest reports whether the command needs a manifest that the tree does not have yet.
func NeedsManifest(base fs.FS, command string) bool {
	_, err := fs.Stat(base, "package.json")
	return command == "npm test" && err != nil
}

// Describe tells a worker what is protected.
func Describe(fs.FS, Rules) string {
	return "Leave the test harness as it is. Existing tests must still pass in their old form."
}
