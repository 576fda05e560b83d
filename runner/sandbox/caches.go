package sandbox

import (
	"cmp"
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

// goSetting returns a setting of the user's go command.
func (h *host) goSetting(name string) string {
	return cmp.Or(os.Getenv(name), proc.Getenv(h.goEnv, name))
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
