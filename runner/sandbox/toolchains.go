package sandbox

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// carryToolchains passes on PATH, and makes readable what its programs need to run.
func (h *host) carryToolchains() {
	seen := map[string]bool{"/usr/bin": true, "/usr/sbin": true} // huge, and they lead only to the system
	for _, entry := range h.carryPaths("PATH", os.Getenv("PATH")) {
		folder := resolve(entry)
		if seen[folder] {
			continue
		}
		seen[folder] = true
		h.allow(folder)
		h.allow(h.installation(folder))
		programs, _ := os.ReadDir(folder) // PATH often names folders that do not exist
		for _, program := range programs {
			if program.Type() != fs.ModeSymlink {
				continue
			}
			if target := resolve(filepath.Join(folder, program.Name())); !seen[target] {
				seen[target] = true
				h.allow(target)
				h.allow(h.installation(filepath.Dir(target)))
			}
		}
	}
	// These are found through the home, and a box has another.
	for _, tool := range [][2]string{
		{"RUSTUP_HOME", ".rustup"}, {"PYENV_ROOT", ".pyenv"}, {"RBENV_ROOT", ".rbenv"}, {"ASDF_DATA_DIR", ".asdf"},
		{"VOLTA_HOME", ".volta"}, {"MISE_DATA_DIR", ".local/share/mise"}, {"PLAYWRIGHT_BROWSERS_PATH", ".cache/ms-playwright"},
	} {
		if root := h.location(tool[0], tool[1]); exists(root) {
			h.carryPaths(tool[0], root)
			h.allow(root)
		}
	}
	if base := h.location("PYTHONUSERBASE", ".local"); exists(filepath.Join(base, "lib")) {
		h.carryPaths("PYTHONUSERBASE", base)
		h.allow(filepath.Join(base, "lib"))
	}
	h.allow(h.inHome(".local/share/uv/python"))
	h.allow(os.Getenv("RUNNER_TOOL_CACHE"))
}

// installation returns the root of the toolchain that a folder of programs belongs to, or "".
// Not every parent of a bin folder is one: ~/.cargo and ~/.local also hold credentials.
func (h *host) installation(folder string) string {
	if before, _, found := strings.Cut(folder+"/", "/node_modules/"); found {
		return before + "/node_modules"
	}
	root := filepath.Dir(folder)
	if !slices.Contains([]string{"bin", "sbin", "shims", "condabin", "libexec", "exe"}, filepath.Base(folder)) ||
		root == "/" || root == h.home || root == h.inHome(".local") {
		return ""
	}
	for _, sign := range []string{"lib", "libexec", "pkg/tool", "versions", "installs", "conda-meta"} {
		if exists(filepath.Join(root, sign)) {
			return root
		}
	}
	return ""
}
