package history

import (
	"os"
	"path/filepath"
	"strings"

	"omk-ci/evidence/record"
	"omk-ci/runner/sandbox"
	"omk-ci/runner/worktree"
)

const scratchPrefix = "omk-ci-run-"

// MakeScratch makes the private temporary folder of a run or replay, and returns its real path.
func MakeScratch() (string, error) {
	dir, err := os.MkdirTemp(tempOutsideCheckout(), scratchPrefix)
	if err == nil {
		dir, err = filepath.Abs(dir)
	}
	if err != nil {
		return "", record.Preflightf("no temporary folder: %v", err)
	}
	return filepath.EvalSymlinks(dir)
}

// tempOutsideCheckout passes over a TMPDIR inside the current checkout. Tools look for their settings and
// packages in the folders above a worktree, and --dirty would take the worktrees in.
func tempOutsideCheckout() string {
	here, _ := os.Getwd() // with no current folder there is no checkout either
	here, _ = filepath.EvalSymlinks(here)
	top := worktree.TopOf(here)
	temp, _ := filepath.Abs(os.TempDir())
	temp, _ = filepath.EvalSymlinks(temp) // one that is missing fails when it is used
	if _, err := os.Lstat(filepath.Join(top, ".git")); err == nil && strings.HasPrefix(temp+"/", top+"/") {
		return "/tmp"
	}
	return os.TempDir()
}

// RemoveScratch deletes the private folder that a killed run left, if it is still there.
func RemoveScratch(owner record.Owner) {
	if filepath.IsAbs(owner.Scratch) && strings.HasPrefix(filepath.Base(owner.Scratch), scratchPrefix) {
		_ = sandbox.RemoveAll(owner.Scratch) // the system's own tidying gets what is left
	}
}
