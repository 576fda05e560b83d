// Package manifest protects the keys of a manifest that decide how the work is checked, and leaves
// the rest free: versions, new dependencies, other scripts and metadata.
//
// Each format is reduced to the same keys, so that one comparison serves all of them.
package manifest

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"omk-ci/evidence/glob"
)

// Use says what the gates do with one manifest.
type Use struct {
	Runs   func(script string) bool // a gate reaches this script
	Tools  map[string]bool          // the programs that gates run
	Shadow func(name string) bool   // a package or program of this name would stand in for a test tool

	beside func(name string) []byte // reads a file of the manifest's own tree, from its folder
	isNew  func(name string) bool   // the change adds that file
}

// Tree reads a file, and returns nil for one that is absent.
type Tree func(name string) []byte

// keys is what matters in a manifest.
type keys struct {
	settings  map[string]string // may not be added, changed or removed
	sources   map[string]string // where each dependency comes from; "" is the registry
	overrides map[string]string // the same, for names that may be anywhere in the graph
	members   []string          // workspaces, which may be added to
}

type reader func(text string, use Use, into *keys) error

func readerFor(name string) reader {
	switch base := path.Base(name); {
	case base == "package.json":
		return readPackageJSON
	case base == "package-lock.json" || base == "npm-shrinkwrap.json":
		return readPackageLock
	case base == "pnpm-workspace.yaml":
		return readPnpmWorkspace
	case base == "pyproject.toml":
		return readPyproject
	case base == "setup.cfg" || base == "tox.ini":
		return readINI
	case base == "setup.py":
		return readSetupPy
	case base == "Cargo.toml":
		return readCargo
	case base == "go.mod":
		return readGoMod
	case base == "go.work":
		return readGoWork
	case base == "pom.xml":
		return readPOM
	case strings.HasSuffix(base, ".gradle") || strings.HasSuffix(base, ".gradle.kts") || base == "gradle.properties":
		return readGradle
	case base == "Gemfile" || base == "gems.rb":
		return readGemfile
	case path.Ext(base) == ".txt" && (strings.Contains(base, "requirements") || base == "constraints.txt" || path.Base(path.Dir(name)) == "requirements"):
		return readRequirements
	}
	return nil
}

// Keyed reports whether the file is a manifest that Compare can read.
func Keyed(name string) bool { return readerFor(name) != nil }

// Is reports whether the file is a manifest or a lock file.
func Is(name string) bool {
	base := path.Base(name)
	return Keyed(name) || path.Ext(base) == ".gemspec" || slices.Contains([]string{
		"pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb", ".npmrc", ".yarnrc.yml",
		"go.sum", "go.work.sum", "Cargo.lock", "Gemfile.lock", "gems.locked", "poetry.lock", "uv.lock", "pdm.lock",
		"Pipfile", "Pipfile.lock", "gradle.lockfile", "libs.versions.toml",
	}, base)
}

// Compare returns a sentence for each protected key that differs.
func Compare(name string, before, after Tree, use Use) (reasons []string) {
	use.isNew = func(file string) bool {
		file = path.Join(path.Dir(name), file)
		return before(file) == nil && after(file) != nil
	}
	old, _ := parse(name, before, use) // a change may mend a broken manifest
	now, err := parse(name, after, use)
	if err != nil {
		return []string{fmt.Sprintf("It cannot be read (%v): mend it.", err)}
	}
	all := maps.Clone(old.settings)
	maps.Copy(all, now.settings)
	for _, key := range slices.Sorted(maps.Keys(all)) {
		if old.settings[key] != now.settings[key] {
			reasons = append(reasons, fmt.Sprintf("%s decides how the work is checked: leave it as it was.", key))
		}
	}
	for _, dependency := range slices.Sorted(maps.Keys(now.sources)) {
		was, existed := old.sources[dependency]
		if source := now.sources[dependency]; source != "" && source != was && (existed || use.Shadow(dependency) || old.overlaps(dependency)) {
			reasons = append(reasons, redirected(dependency, source))
		}
	}
	for _, dependency := range slices.Sorted(maps.Keys(now.overrides)) {
		if source := now.overrides[dependency]; source != "" && source != old.overrides[dependency] {
			reasons = append(reasons, redirected(dependency, source))
		}
	}
	for _, member := range old.members {
		if !slices.Contains(now.members, member) && !glob.Match(now.members, path.Clean(member)) {
			reasons = append(reasons, fmt.Sprintf("Without the workspace %s its tests would not run: keep it.", member))
		}
	}
	return reasons
}

func redirected(dependency, source string) string {
	return fmt.Sprintf("The dependency %s may not be pointed at %s: change only its version.", dependency, source)
}

// overlaps reports whether a name lies above or below a dependency from the registry, whose packages a Go module
// of that name could supply.
func (k *keys) overlaps(name string) bool {
	for known, source := range k.sources {
		if source == "" && (strings.HasPrefix(name, known+"/") || strings.HasPrefix(known, name+"/")) {
			return true
		}
	}
	return false
}

func parse(name string, tree Tree, use Use) (*keys, error) {
	data := tree(name)
	use.beside = func(other string) []byte { return tree(path.Join(path.Dir(name), other)) }
	found := &keys{settings: map[string]string{}, sources: map[string]string{}, overrides: map[string]string{}}
	if data == nil {
		return found, nil
	}
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(data))
	if err != nil {
		return found, err
	}
	return found, readerFor(name)(strings.ReplaceAll(text, "\r\n", "\n"), use, found)
}

// set records a setting. Maps print in the order of their keys, so equal values give equal text.
func (k *keys) set(key string, value any) {
	if value != nil {
		k.settings[key] += fmt.Sprintf("%#v;", value)
	}
}

// depend records a dependency. One that is listed twice keeps every source that is not the registry.
func (k *keys) depend(name, source string) {
	if known := k.sources[name]; !strings.Contains(known, source) {
		source = strings.TrimSpace(known + " " + source)
	} else {
		source = known
	}
	k.sources[name] = source
}

// table is a decoded JSON, YAML or TOML object.
type table = map[string]any

// dig follows dotted keys, and returns nil where one is missing.
func dig(value any, dotted string) any {
	for key := range strings.SplitSeq(dotted, ".") {
		value = asTable(value)[key]
	}
	return value
}

func asTable(value any) table {
	object, _ := value.(table)
	return object
}

func asStrings(value any) (texts []string) {
	items, _ := value.([]any)
	for _, item := range items {
		if text, ok := item.(string); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

// setAll records the dotted keys of a document as settings.
func (k *keys) setAll(document any, dotted ...string) {
	for _, key := range dotted {
		k.set(key, dig(document, key))
	}
}

// origin names where a dependency that is written as a table comes from.
func origin(dependency any, fields ...string) string {
	var parts []string
	for _, field := range fields {
		if value := asTable(dependency)[field]; value != nil {
			parts = append(parts, fmt.Sprint(field, " ", value))
		}
	}
	return strings.Join(parts, ", ")
}
