package scaffold

import (
	"bytes"
	"fmt"

	"omk-ci/runner/spec"
)

const (
	specHeader = "# The settings of `omk-ci run --goal`, of task lists and of `omk-ci verify`, which read them\n" +
		"# from the last commit. `omk-ci schema` describes every key.\n"
	setupComment = "# Prepares each worktree, and runs again when a manifest or lock file changes.\n"
	gatesComment = "# A run is green only if each of these passes on a clean copy of its result.\n"
	specFooter   = "\n# The test harness and the scripts that gates run are protected. To protect more:\n# protect: [migrations/**]\n"
)

// spec returns the text of omk.yaml. It reads that back, so that a bad --gate is refused now.
func (r *Result) spec() ([]byte, error) {
	text, err := (&spec.Spec{Name: r.Name, Setup: r.Setup, Gates: r.Gates}).YAML()
	if err != nil {
		return nil, err
	}
	text = bytes.Replace(text, []byte("\nsetup:\n"), []byte("\n\n"+setupComment+"setup:\n"), 1)
	text = bytes.Replace(text, []byte("\ngates:\n"), []byte("\n\n"+gatesComment+"gates:\n"), 1)
	text = fmt.Appendf(nil, "%s%s%s", specHeader, text, specFooter)
	_, err = spec.Decode(spec.DefaultFile, text)
	return text, err
}
