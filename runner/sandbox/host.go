package sandbox

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
)

// host is what boxes take over from the machine and the user.
type host struct {
	home, checkout, root string // resolved; the first two may be ""
	env, specEnv         []string
	goEnv                []string          // what `go env -w` has stored
	readable             []string          // toolchains, certificates and caches
	settings             map[string][]byte // the tools' files, by their path in a home
}

func inspectHost(c Config) (*host, error) {
	h := &host{root: resolve(c.Root)}
	if home := os.Getenv("HOME"); filepath.IsAbs(home) {
		h.home = resolve(home)
	}
	if c.Checkout != "" {
		h.checkout = resolve(c.Checkout)
	}
	h.carryEnvironment()
	h.carryToolchains()
	h.settings = h.settingsFiles()
	var err error
	h.specEnv, err = specEnvironment(c)
	return h, err
}

// usable tells whether a box may be pointed at path: code found in the checkout is not the code under test.
func (h *host) usable(path string) bool {
	return filepath.IsAbs(path) && !within(filepath.Clean(path), h.checkout) && !within(resolve(path), h.checkout)
}

// allow makes a usable path readable.
func (h *host) allow(path string) {
	if h.usable(path) && exists(path) {
		h.readable = append(h.readable, resolve(path))
	}
}

// inHome returns a path in the user's real home, or "" if there is none.
func (h *host) inHome(name string) string {
	if h.home == "" {
		return ""
	}
	return filepath.Join(h.home, name)
}

// location returns where a tool keeps something: where its variable says, or else in the home.
func (h *host) location(variable, inHome string) string {
	return cmp.Or(os.Getenv(variable), h.inHome(inHome))
}

// gitFolder returns the repository that the checkout belongs to, which for a linked worktree lies elsewhere.
func (h *host) gitFolder() string {
	dotGit := filepath.Join(h.checkout, ".git")
	pointer, _ := os.ReadFile(dotGit) // usually a folder
	dir, linked := strings.CutPrefix(strings.TrimSpace(string(pointer)), "gitdir: ")
	if !linked {
		return dotGit
	}
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(h.checkout, dir)
	}
	if parent := filepath.Dir(dir); filepath.Base(parent) == "worktrees" {
		return filepath.Dir(parent)
	}
	return dir
}
