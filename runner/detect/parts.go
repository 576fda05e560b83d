package detect

import (
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

const (
	partDepth = 2
	// maxPeers is how many projects may all be tested on every change. More are likelier a collection of samples.
	maxPeers = 8
)

// notParts are folders whose projects are samples, test data or someone else's.
const notParts = "bench benches benchmark benchmarks demo demos example examples fixtures fuzz node_modules sample samples " +
	"spec template templates test testdata tests third_party vendor"

// Part is a project with tests of its own, which the repository's main test command does not run.
type Part struct {
	Project
	Dir     string
	sources []string // globs, from the top of the repository
}

// parts finds the projects in and below dir. above has the folder of the nearest project of each family.
func parts(tree fs.FS, dir string, above map[string]string) (found []Part) {
	entries, _ := fs.ReadDir(tree, dir)
	for _, t := range toolchains() {
		parent, nested := above[t.family]
		if !slices.ContainsFunc(entries, t.isManifest) || nested && (parent == dir || t.misses == nil || !t.misses(tree, parent, dir)) {
			continue
		}
		if part, ok := t.part(tree, dir); ok {
			found, above = append(found, part), maps.Clone(above)
			above[t.family] = dir
		}
	}
	if dir != "." && strings.Count(dir, "/") == partDepth-1 {
		return found
	}
	for _, entry := range entries {
		if entry.IsDir() && mayHoldPart(entry.Name()) {
			found = append(found, parts(tree, path.Join(dir, entry.Name()), above)...)
		}
	}
	return found
}

// part is not ok for a project with no tests.
func (t toolchain) part(tree fs.FS, dir string) (part Part, ok bool) {
	folder, _ := fs.Sub(tree, dir) // the name came from the tree
	part = Part{Project: t.inspect(folder), Dir: dir, sources: []string{dir + "/**"}}
	if t.family == "node" && part.Test != "" {
		if manager, isMember := workspaceManager(tree, dir); isMember {
			part.Setup, part.Test = nil, manager+" test" // the top installs for it
		}
	}
	buildsOnOthers := func(manifest string) bool {
		return regexp.MustCompile(`[\s"':]\.\.[/"'\s]`).MatchString(read(folder, manifest))
	}
	switch {
	case dir == ".":
		part.sources = t.sources()
	case slices.ContainsFunc(strings.Fields(t.manifests), buildsOnOthers):
		part.sources = []string{everyFile}
	}
	return part, part.Test != "" && (t.hasTests == nil || t.hasTests(folder))
}

// mayHoldPart also leaves out names that a command or a glob would have to quote.
func mayHoldPart(name string) bool {
	isOdd := func(r rune) bool {
		return r < 128 && !strings.ContainsRune("abcdefghijklmnopqrstuvwxyz0123456789._-", r)
	}
	name = strings.ToLower(name)
	return !strings.ContainsAny(name[:1], "._-") && !strings.ContainsFunc(name, isOdd) && !slices.Contains(strings.Fields(notParts), name)
}

// within makes commands one that runs in the part's folder.
func (p Part) within(commands ...string) string {
	if p.Dir != "." {
		commands = append([]string{"cd " + p.Dir}, commands...)
	}
	if strings.ContainsAny(strings.Join(commands, ""), ";|") {
		return strings.Join(commands, "\n")
	}
	return strings.Join(commands, " && ")
}

// holding makes a test of whether some file with the ending holds the text.
func holding(ending, text string) func(fs.FS) bool {
	return anyFile(func(tree fs.FS, name string) bool {
		return strings.HasSuffix(name, ending) && strings.Contains(read(tree, name), text)
	})
}

func anyFile(is func(tree fs.FS, name string) bool) func(fs.FS) bool {
	return func(tree fs.FS) (found bool) {
		_ = fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error { // it returns no error
			switch {
			case err != nil, entry.IsDir() && slices.Contains([]string{".git", "node_modules", "target", "vendor"}, entry.Name()):
				return fs.SkipDir
			case !entry.IsDir() && is(tree, name):
				found = true
				return fs.SkipAll
			}
			return nil
		})
		return found
	}
}
