package sandbox

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"omk-ci/runner/proc"
)

// loan is what a project's lock files name in one of the user's caches. A whole cache is too large to lay out for every box.
type loan struct {
	cache    string // the user's
	name     string // its place in a home
	patterns []string
	files    map[string][]byte // more for a home, by path
}

type loans []loan

// seedHome fills the first seed with the user's settings, and with the packages that the base needs.
func (h *host) seedHome(seed string, project fs.FS) error {
	loans := h.loans(project)
	h.readable = append(h.readable, loans.caches()...)
	return errors.Join(loans.layOut(seed), writeInto(seed, h.settings))
}

func (h *host) loans(project fs.FS) loans {
	if project == nil {
		return nil
	}
	cargo := filepath.Join(h.location("CARGO_HOME", ".cargo"), "registry")
	all := loans{
		{cache: h.goModuleCache(), name: goModuleCache, patterns: goModules(readLocks(project, "go.sum"))},
		{cache: cargo, name: cargoCache, patterns: crates(readLocks(project, "Cargo.lock"))},
		h.npmLoan(readLocks(project, "package-lock.json")),
	}
	if readLocks(project, "pom.xml") != "" { // Maven has no lock file
		all = append(all, loan{cache: h.mavenRepository(), name: mavenCache, patterns: []string{"*"}})
	}
	return slices.DeleteFunc(all, func(l loan) bool { return len(l.patterns) == 0 || !h.usable(l.cache) })
}

// npmLoan includes index entries: npm needs them where a lock file has no download addresses.
// The user's index stays unreadable, as its other entries may hold addresses with passwords.
func (h *host) npmLoan(lock string) loan {
	if lock == "" {
		return loan{}
	}
	npmrc := strings.Fields(strings.NewReplacer(" ", "", `"`, "").Replace(string(h.settings[".npmrc"])))
	registry := cmp.Or(proc.Getenv(h.env, "npm_config_registry"), proc.Getenv(h.env, "NPM_CONFIG_REGISTRY"), proc.Getenv(npmrc, "registry"))
	l := loan{cache: filepath.Join(h.npmCache(), filepath.Base(npmCache)), name: npmCache, patterns: npmPackages(lock), files: map[string][]byte{}}
	for _, path := range npmIndexEntries(lock, registry) {
		entry := readFirst(filepath.Join(h.npmCache(), path))
		l.files[filepath.Join(filepath.Dir(npmCache), path)] = entry
		l.patterns = append(l.patterns, npmPackages(string(entry))...)
	}
	return l
}

// caches lists what a box must be able to read, for its links lead there.
func (all loans) caches() (paths []string) {
	for _, l := range all {
		if exists(l.cache) {
			paths = append(paths, resolve(l.cache))
		}
	}
	return paths
}

func (all loans) layOut(home string) (err error) {
	for _, l := range all {
		err = errors.Join(err, l.layOut(home), writeInto(home, l.files))
	}
	return err
}

func (l loan) layOut(home string) error {
	cache, realHome := resolve(l.cache), resolve(home)
	for _, pattern := range l.patterns {
		matches, _ := fs.Glob(os.DirFS(cache), pattern) // a lock file may hold anything; DirFS keeps it inside
		for _, match := range matches {
			target := filepath.Join(home, l.name, match)
			// A name inside a package that is already linked would be written through that link.
			if exists(target) || !within(resolve(filepath.Dir(target)), realHome) {
				continue
			}
			if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
				return err
			}
			if copyIntoHome(filepath.Join(cache, match), home, filepath.Join(l.name, match)) != nil {
				// The user's tools may be at work in the cache. What is missing is downloaded again.
				if err := RemoveAll(target); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func writeInto(home string, files map[string][]byte) (err error) {
	for name, data := range files {
		if path := filepath.Join(home, name); len(data) > 0 {
			err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, data, 0o600))
		}
	}
	return err
}
