package history

import (
	"os"
	"path/filepath"
	"strings"

	"omk-ci/evidence/record"
	"omk-ci/runner/sandbox"
)

const scratchPrefix = "omk-ci-run-"

// MakeScratch makes the private temporary folder of a run or replay, and returns its real path.
func MakeScratch() (string, error) {
	dir, err := os.MkdirTemp("", scratchPrefix)
	if err == nil {
		dir, err = filepath.Abs(dir)
	}
	if err != nil {
		return "", record.Failuref(record.ClassPreflight, "no temporary folder: %v", err)
	}
	return filepath.EvalSymlinks(dir)
}

// RemoveScratch deletes the private folder that a killed run left, if it is still there.
func RemoveScratch(owner record.Owner) {
	if filepath.IsAbs(owner.Scratch) && strings.HasPrefix(filepath.Base(owner.Scratch), scratchPrefix) {
		_ = sandbox.RemoveAll(owner.Scratch) // the system's own tidying gets what is left
	}
}
