package job

import (
	"slices"

	"omk-ci/evidence"
	"omk-ci/runner/spec"
)

// Export writes out what a goal or list takes for granted, so that its plan is judged the same when it runs as a spec.
func (j *Job) Export() *spec.Spec {
	exported := *j.Spec
	if !j.Unattended() {
		return &exported
	}
	var needsChange bool
	if exported.Gates, needsChange = j.FinalGates(nil); needsChange {
		exported.Gates = slices.Insert(exported.Gates, 0, evidence.Gate{Type: evidence.DiffNonempty})
	}
	exported.Repairs, exported.NewProject = new(j.Repairs()), j.NewProject
	return &exported
}
