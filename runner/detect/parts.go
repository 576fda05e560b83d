package detect

import (
	"io/fs"
	"path"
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

// parts finds the projects in and below dir. One of a toolchain that covers its subfolders belongs to the one above it.
func parts(tree fs.FS, dir string, covered []string) (found []Part) {
	entries, _ := fs.ReadDir(tree, dir)
	folder, _ := fs.Sub(tree, dir) // the name came from the tree
	for _, t := range toolchains() {
		if slices.Contains(covered, t.family) || !slices.ContainsFunc(entries, t.isManifest) {
			continue
		}
		project := t.inspect(folder)
		if project.Test == "" || t.hasTests != nil && !t.hasTests(folder) {
			continue
		}
		part := Part{Project: project, Dir: dir, sources: []string{dir + "/**"}}
		if dir == "." {
			part.sources = t.sources()
		}
		found, covered = append(found, part), append(slices.Clone(covered), t.family)
	}
	// go test stops at the next go.mod.
	if !has(folder, "go.work") && !has(tree, "go.work") {
		covered = slices.DeleteFunc(slices.Clone(covered), func(family string) bool { return family == "go" })
	}
	if dir != "." && strings.Count(dir, "/") == partDepth-1 {
		return found
	}
	for _, entry := range entries {
		if entry.IsDir() && mayHoldPart(entry.Name()) {
			found = append(found, parts(tree, path.Join(dir, entry.Name()), covered)...)
		}
	}
	return found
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
	return func(tree fs.FS) (found bool) {
		_ = fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error { // it returns no error
			switch {
			case err != nil, entry.IsDir() && slices.Contains([]string{".git", "node_modules", "target", "vendor"}, entry.Name()):
				return fs.SkipDir
			case strings.HasSuffix(name, ending) && strings.Contains(read(tree, name), text):
				found = true
				return fs.SkipAll
			}
			return nil
		})
		return found
	}
}
