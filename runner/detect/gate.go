package detect

import (
	"slices"

	"omk-ci/evidence"
)

// Gates run the repository's tests; there are none if it has none. Beside a main test command, a part is set up and
// tested only when its own files change, so that what it needs is no burden on other work.
func (p Project) Gates() (gates []evidence.Gate) {
	if p.Test != "" {
		gates = append(gates, p.gate(p.Test))
	}
	for _, part := range p.Parts {
		gate := part.gate(part.within(part.Test))
		if p.Test != "" {
			gate.Command, gate.WhenChanged = part.within(append(part.Setup, part.Test)...), part.sources
		}
		gates = append(gates, gate)
	}
	return gates
}

// gate is tests-pass wherever single tests can be told apart.
func (p Project) gate(command string) evidence.Gate {
	if p.Report != "" || slices.Contains([]string{"go", "cargo", "maven", "pytest", "jest", "vitest", "node"}, p.Runner) {
		return evidence.Gate{Type: evidence.TestsPass, Command: command, Report: p.Report}
	}
	return evidence.Gate{Type: evidence.CommandPass, Command: command}
}
