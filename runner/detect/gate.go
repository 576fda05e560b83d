package detect

import "omk-ci/evidence"

// Gate runs the project's tests, which it must have.
func (p Project) Gate() evidence.Gate {
	if p.NamesTests() {
		return evidence.Gate{Type: evidence.TestsPass, Command: p.Test, Report: p.Report}
	}
	return evidence.Gate{Type: evidence.CommandPass, Command: p.Test}
}
