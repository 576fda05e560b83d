package sandbox

import (
	_ "embed"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

//go:embed go.bash
var goShim []byte

// sharedModules spares each box the compiling of a Go project's dependencies. Go keys compiled code by folder,
// and a box's own module cache is a folder of its own. It needs the sandbox, which keeps the shared ones read-only.
type sharedModules struct {
	bin   string // holds the shim
	users string // the user's module cache, spelled as in their build cache; or ""
}

// shareModules returns nil for a project that has no Go dependencies.
func shareModules(dir string, h *host, c Config) (*sharedModules, error) {
	if c.Project == nil || readLocks(c.Project, "go.sum") == "" {
		return nil, nil
	}
	shared := &sharedModules{bin: filepath.Join(dir, "bin")}
	if cache := h.goModuleCache(); h.usable(cache) && exists(cache) {
		shared.users = cache
	}
	if err := os.Mkdir(shared.bin, 0o700); err != nil {
		return nil, err
	}
	h.readable = append(h.readable, shared.bin)
	syscall.ForkLock.RLock() // a child that inherited the open file would make it "text file busy"
	defer syscall.ForkLock.RUnlock()
	return shared, os.WriteFile(filepath.Join(shared.bin, "go"), goShim, 0o700)
}

func (s *sharedModules) env(h *home, path string) []string {
	var caches []string
	if s.users != "" {
		caches = append(caches, s.users)
	}
	if h.setUp != "" {
		caches = append(caches, filepath.Join(h.setUp, goModuleCache))
	}
	return []string{"PATH=" + s.bin + ":" + path, "OMK_CI_GO_MODULES=" + strings.Join(caches, ":")}
}
