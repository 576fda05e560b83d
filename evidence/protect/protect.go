// Package protect finds the ways in which a change could pass its gates by changing the gates.
//
// It reads two trees and runs nothing. Files that decide how work is checked may not change. Tests
// may, but then the old ones decide: the report says how to build the tree for a second judgement,
// and the caller holds it.
package protect

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"omk-ci/evidence/glob"
	"omk-ci/evidence/protect/manifest"
	"omk-ci/evidence/protect/reach"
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
	Memo   *Memo // may be nil
}

// Memo spares the inspections of one run the work that they have in common. The zero value is ready,
// and safe for concurrent use.
type Memo struct {
	traces   reach.Memo
	ordinary sync.Map // names that no harness and no instructions to agents have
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
	// Defused are the product files that could end the tests' process, rewritten so that this fails the tests.
	Defused map[string][]byte
}

// inspection is one call of Inspect.
type inspection struct {
	base, change fs.FS
	changes      []record.Change
	rules        Rules
	reach        *reach.Reach
	settings     string            // patterns for the settings of the tools that are reached
	loaded       map[string]string // files that the harness loads, and the file that names each
	scanned      map[string]bool   // the folders whose harness is in loaded
	hasTests     map[string]bool   // by language, once known
	report       Report
	err          error // the first failure to read a changed file
}

// Inspect judges the changes that lead from base to change. It reads the changed files, their
// folders and what the commands run, not the whole tree.
func Inspect(base, change fs.FS, changes []record.Change, rules Rules) (Report, error) {
	rules.Memo = cmp.Or(rules.Memo, &Memo{})
	in := &inspection{
		base: base, change: change, changes: changes, rules: rules,
		reach: rules.Memo.traces.Trace(base, rules.Commands), loaded: map[string]string{}, scanned: map[string]bool{}, hasTests: map[string]bool{},
	}
	in.settings = settingsOf(in.reach.Tools)
	for _, changed := range changes {
		if in.waived(changed.Path) {
			continue
		}
		for _, reason := range in.violations(changed) {
			in.report.Violations = append(in.report.Violations, Finding{Path: changed.Path, Reason: reason})
		}
	}
	in.planSecondJudgement()
	in.defuseProduct()
	return in.report, in.err
}

func (in *inspection) violations(changed record.Change) []string {
	cure := ": leave it as it was."
	if changed.Kind == record.Added {
		cure = ": do not add it."
	}
	if reason := in.alwaysProtected(changed.Path); reason != "" {
		return []string{reason + cure}
	}
	if reason := in.shadows(changed); reason != "" {
		return []string{reason + "."}
	}
	if in.createdByRun(changed.Path) {
		return nil
	}
	if reason := cmp.Or(in.harness(changed), in.checker(changed.Path)); reason != "" {
		return []string{reason + cure}
	}
	if manifest.Keyed(changed.Path) && !testfile.IsData(changed.Path) {
		return in.manifestKeys(changed)
	}
	return nil
}

func (in *inspection) waived(name string) bool { return glob.Match(in.rules.MayChange, name) }

// createdByRun is true for a file of a new project that was not there when the run started.
func (in *inspection) createdByRun(name string) bool {
	origin := in.rules.Origin
	if origin == nil {
		origin = in.base
	}
	return in.rules.NewProject && !exists(origin, name)
}

// checker says why a gate's command depends on the file.
func (in *inspection) checker(name string) string {
	if reason, ok := in.reach.Files[name]; ok {
		return reason
	}
	if glob.Match(in.reach.Sourced, name) && !testfile.Is(name) { // a test is judged twice instead
		return "A gate's script sources this file"
	}
	for _, pattern := range slices.Sorted(maps.Keys(in.reach.Patterns)) {
		if glob.Match([]string{pattern}, name) {
			return in.reach.Patterns[pattern]
		}
	}
	return ""
}

func (in *inspection) manifestKeys(changed record.Change) []string {
	dir := path.Dir(changed.Path)
	of := func(tree fs.FS) manifest.Tree { return func(name string) []byte { return in.read(tree, name) } }
	return manifest.Compare(changed.Path, of(in.base), of(in.change), manifest.Use{
		Tools:  in.reach.Tools,
		Shadow: isTestTool,
		Runs: func(script string) bool {
			// A workspace may gain a script that all of them run, for that only adds a check. A hook could undo one.
			isHook := strings.HasPrefix(script, "pre") || strings.HasPrefix(script, "post")
			return in.reach.Scripts[reach.Script{Dir: dir, Name: script}] ||
				isHook && in.reach.Scripts[reach.Script{Dir: reach.AnyWorkspace, Name: script}]
		},
	})
}

// read returns nil for a file that the tree does not have, a dangling link included.
func (in *inspection) read(tree fs.FS, name string) []byte {
	if info, err := fs.Stat(tree, name); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	data, err := fs.ReadFile(tree, name)
	if err != nil && in.err == nil {
		in.err = fmt.Errorf("read %s: %w", name, err)
	}
	return append([]byte{}, data...)
}

func exists(tree fs.FS, name string) bool {
	_, err := fs.Lstat(tree, name)
	return err == nil
}

// siblings lists the paths in a folder, and nothing if it does not exist.
func siblings(tree fs.FS, dir string) (names []string) {
	entries, _ := fs.ReadDir(tree, dir)
	for _, entry := range entries {
		names = append(names, path.Join(dir, entry.Name()))
	}
	return names
}

// IsTest reports whether the changed file is a test, a test helper or test data. Its old form decides.
func IsTest(base, change fs.FS, changed record.Change) bool {
	if changed.Kind == record.Added {
		return testfile.In(change, changed.Path)
	}
	return testfile.In(base, changed.Path)
}

// IsManifest reports whether the file is a manifest or a lock file, after whose change set-up runs again.
func IsManifest(name string) bool { return manifest.Is(name) && !testfile.IsData(name) }

// MayBeSettings reports whether some tool could take its settings from the file.
func MayBeSettings(name string) bool {
	return !testfile.IsData(name) && (IsManifest(name) || named(path.Base(name), ".* *conf* *.json *.jsonc *.yaml *.yml *.toml *.ini *.cfg *.mk *.env"))
}

// IsLock reports whether the file is a lock file, which a tool writes from a manifest.
func IsLock(name string) bool {
	return IsManifest(name) && named(path.Base(name), "*.lock *.lockb *.locked *.lockfile *-lock.* *.sum")
}

// NeedsManifest reports whether the command needs a manifest that the tree does not have yet.
func NeedsManifest(base fs.FS, command string) bool {
	return reach.Trace(base, []string{command}).Missing
}
