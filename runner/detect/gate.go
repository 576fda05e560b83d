package detect

import (
	"slices"

	"omk-ci/evidence"
)

// Gate runs the project's tests, which it must have. It is tests-pass wherever single tests can be told apart.
func (p Project) Gate() evidence.Gate {
	if p.Report != "" || slices.Contains([]string{"go", "cargo", "maven", "pytest", "jest", "vitest", "node"}, p.Runner) {
		return evidence.Gate{Type: evidence.TestsPass, Command: p.Test, Report: p.Report}
	}
	return evidence.Gate{Type: evidence.CommandPass, Command: p.Test}
}
