package sandbox

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"omk-ci/runner/proc"
)

// Where a home has its caches.
const (
	goBuildCache  = ".cache/go-build"
	goModuleCache = "go/pkg/mod"
	npmCache      = ".npm/_cacache/content-v2"
	cargoCache    = ".cargo/registry"
	mavenCache    = ".m2/repository"
)

// isPackage tells whether a path in a home is a downloaded package. No tool changes one,
// so a box gets a link to it, which it can replace but not write through, in place of a copy.
func isPackage(name, path string, entry fs.DirEntry) bool {
	switch {
	case within(name, goModuleCache+"/cache"):
		return strings.HasSuffix(name, ".zip")
	case within(name, goModuleCache):
		return strings.Contains(entry.Name(), "@")
	case within(name, cargoCache+"/src"), within(name, cargoCache+"/cache"):
		return strings.Count(name, "/") == strings.Count(cargoCache+"/src/REGISTRY/CRATE", "/")
	case within(name, mavenCache): // what was built here has no checksum, and may be installed again
		return entry.Type() == fs.ModeSymlink ||
			(strings.HasSuffix(name, ".jar") || strings.HasSuffix(name, ".pom")) && exists(path+".sha1")
	}
	return within(name, npmCache) && !entry.IsDir()
}

// seedHome fills the first seed with the user's settings, and with those of the user's cached
// packages that the project's lock files name: a whole cache is too large to lay out for every box.
func (h *host) seedHome(seed string, project fs.FS) error {
	files := h.settingsFiles()
	var err error
	if project != nil {
		cargo := filepath.Join(h.location("CARGO_HOME", ".cargo"), "registry")
		err = errors.Join(
			h.lend(seed, goModuleCache, h.goModuleCache(), goModules(readLocks(project, "go.sum"))),
			h.lendNPM(seed, readLocks(project, "package-lock.json"), files),
			h.lend(seed, cargoCache, cargo, crates(readLocks(project, "Cargo.lock"))),
		)
		if readLocks(project, "pom.xml") != "" { // Maven has no lock file
			err = errors.Join(err, h.lend(seed, mavenCache, h.mavenRepository(), []string{"*"}))
		}
	}
	for name, data := range files {
		if path := filepath.Join(seed, name); len(data) > 0 {
			err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, data, 0o600))
		}
	}
	return err
}

// lend lays what the patterns match in one of the user's caches into the seed.
func (h *host) lend(seed, name, cache string, patterns []string) error {
	if len(patterns) == 0 || !h.usable(cache) {
		return nil
	}
	cache = resolve(cache)
	h.allow(cache)
	for _, pattern := range patterns {
		matches, _ := fs.Glob(os.DirFS(cache), pattern) // a lock file may hold anything; DirFS keeps it inside
		for _, match := range matches {
			target := filepath.Join(seed, name, match)
			if exists(target) {
				continue
			}
			if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
				return err
			}
			if copyIntoHome(filepath.Join(cache, match), seed, filepath.Join(name, match)) != nil {
				// The user's tools may be at work in the cache. What is missing is downloaded again.
				if err := RemoveAll(target); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// lendNPM also adds index entries to files: npm needs them where a lock file has no download addresses.
// The user's index stays unreadable, as its other entries may hold addresses with passwords.
func (h *host) lendNPM(seed, lock string, files map[string][]byte) error {
	if lock == "" {
		return nil
	}
	npmrc := strings.Fields(strings.NewReplacer(" ", "", `"`, "").Replace(string(files[".npmrc"])))
	registry := cmp.Or(proc.Getenv(h.env, "npm_config_registry"), proc.Getenv(h.env, "NPM_CONFIG_REGISTRY"), proc.Getenv(npmrc, "registry"))
	packages := npmPackages(lock)
	for _, path := range npmIndexEntries(lock, registry) {
		entry := readFirst(filepath.Join(h.npmCache(), path))
		files[filepath.Join(filepath.Dir(npmCache), path)] = entry
		packages = append(packages, npmPackages(string(entry))...)
	}
	return h.lend(seed, npmCache, filepath.Join(h.npmCache(), filepath.Base(npmCache)), packages)
}

// goSetting returns a setting of the user's go command.
func (h *host) goSetting(name string) string {
	return cmp.Or(os.Getenv(name), proc.Getenv(h.goSettings(), name))
}

func (h *host) goModuleCache() string {
	first, _, _ := strings.Cut(cmp.Or(h.goSetting("GOPATH"), h.inHome("go")), ":")
	return cmp.Or(h.goSetting("GOMODCACHE"), filepath.Join(first, "pkg/mod"))
}

func (h *host) goBuildCache() string {
	caches, _ := os.UserCacheDir() // without one the path is relative, and so not usable
	return cmp.Or(h.goSetting("GOCACHE"), filepath.Join(caches, "go-build"))
}

func (h *host) npmCache() string {
	return filepath.Join(cmp.Or(os.Getenv("npm_config_cache"), h.location("NPM_CONFIG_CACHE", ".npm")), "_cacache")
}
