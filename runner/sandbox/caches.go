package sandbox

import (
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode"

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
	var err error
	if project != nil {
		cargo := filepath.Join(h.location("CARGO_HOME", ".cargo"), "registry")
		err = errors.Join(
			h.lend(seed, goModuleCache, h.goModuleCache(), goModules(readLocks(project, "go.sum"))),
			h.lend(seed, npmCache, h.npmCache(), npmPackages(readLocks(project, "package-lock.json"))),
			h.lend(seed, cargoCache, cargo, crates(readLocks(project, "Cargo.lock"))),
		)
		if readLocks(project, "pom.xml") != "" { // Maven has no lock file
			err = errors.Join(err, h.lend(seed, mavenCache, h.mavenRepository(), []string{"*"}))
		}
	}
	for name, data := range h.settingsFiles() {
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
				if err := removeAll(target); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// readLocks returns the text of the files of that name in the project's top two levels.
func readLocks(project fs.FS, name string) string {
	nested, _ := fs.Glob(project, "*/"+name) // the pattern is valid
	var text strings.Builder
	for _, path := range append(nested, name) {
		if data, err := fs.ReadFile(project, path); err == nil {
			text.WriteString(string(data) + "\n")
		}
	}
	return text.String()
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
	return filepath.Join(cmp.Or(os.Getenv("npm_config_cache"), h.location("NPM_CONFIG_CACHE", ".npm")), "_cacache/content-v2")
}

func goModules(sums string) (patterns []string) {
	var escaped strings.Builder // as the cache spells names
	for _, r := range sums {
		if unicode.IsUpper(r) {
			escaped.WriteByte('!')
		}
		escaped.WriteRune(unicode.ToLower(r))
	}
	for line := range strings.Lines(escaped.String()) {
		fields := strings.Fields(line)
		if len(fields) != 3 {
			continue
		}
		version, onlyManifest := strings.CutSuffix(fields[1], "/go.mod")
		download := "cache/download/" + fields[0] + "/@v/" + version
		if onlyManifest {
			patterns = append(patterns, download+".mod")
		} else {
			patterns = append(patterns, fields[0]+"@"+version, download+".info", download+".zip", download+".ziphash")
		}
	}
	return patterns
}

func npmPackages(lock string) (patterns []string) {
	for _, rest := range strings.Split(lock, `"sha512-`)[1:] {
		encoded, _, _ := strings.Cut(rest, `"`)
		if sum, err := base64.StdEncoding.DecodeString(encoded); err == nil && len(sum) > 2 {
			digits := hex.EncodeToString(sum)
			patterns = append(patterns, filepath.Join("sha512", digits[:2], digits[2:4], digits[4:]))
		}
	}
	return patterns
}

func crates(lock string) (patterns []string) {
	if lock == "" {
		return nil
	}
	patterns = []string{"index/*/config.json"}
	for _, match := range regexp.MustCompile(`name = "([\w-]+)"\s+version = "([\w.+-]+)"`).FindAllStringSubmatch(lock, -1) {
		name, crate := strings.ToLower(match[1]), match[1]+"-"+match[2]
		patterns = append(patterns, "src/*/"+crate, "cache/*/"+crate+".crate", "index/*/.cache/"+indexFolder(name)+"/"+name)
	}
	return patterns
}

// indexFolder is where a Cargo registry's index lists a crate.
func indexFolder(name string) string {
	switch len(name) {
	case 1:
		return "1"
	case 2:
		return "2"
	case 3:
		return "3/" + name[:1]
	}
	return name[:2] + "/" + name[2:4]
}
