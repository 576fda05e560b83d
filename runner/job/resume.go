package job

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"omk-ci/evidence"
	"omk-ci/runner/tasklist"
)

// Resume readies a stored job to go on. The request may repeat what started the run, but cannot add to what decides it.
// The budget comes from the request's spec, or, once it is spent, from the run's own spec file as it is now.
func (j *Job) Resume(request Request, top string, spent bool) error {
	if err := j.Reattach(request, top); err != nil {
		return err
	}
	if j.LostSettings() {
		return errors.New("the spec spells out the value of a secret, so the run's copy of it is not whole: " +
			"start a new run, and write $NAME in commands")
	}
	asked, err := j.askedAgain(request, top, spent)
	if err != nil {
		return err
	}
	if extra := j.lacks(request); extra != "" {
		return fmt.Errorf("a resumed run keeps its spec, which lacks %s: leave that out, or start a new run", extra)
	}
	if asked != nil {
		j.Spec.Budget, j.Spec.Prices = asked.Spec.Budget, cmp.Or(asked.Spec.Prices, j.Spec.Prices)
		for gate := range asked.Gates() {
			if request.SpecPath != "" && !j.hasGate(gate) {
				return fmt.Errorf("a resumed run keeps its gates, and the spec now has another (%s): start a new run", gate.Label())
			}
		}
	}
	return nil
}

// askedAgain reads the spec that a resumed run takes its budget from. It is nil if there is none.
func (j *Job) askedAgain(request Request, top string, spent bool) (*Job, error) {
	var file string
	if spent && len(j.SpecFiles) > 0 {
		if _, err := os.Stat(filepath.Join(top, j.SpecFiles[0])); err == nil {
			file = filepath.Join(top, j.SpecFiles[0])
		}
	}
	if request.SpecPath != "" {
		named, err := tasklist.Locate(request.SpecPath)
		if err != nil {
			return nil, err
		} else if !tasklist.IsList(named) {
			file = named
		}
	}
	if file == "" {
		return nil, nil
	}
	asked := &Job{Kind: Verify} // which needs neither tasks nor a goal
	return asked, asked.readSpec(file, top)
}

// lacks names the first flag of the request that the job did not start with.
func (j *Job) lacks(request Request) string {
	if request.Kind == FromGoal && request.Goal != j.Spec.Goal {
		return "that goal"
	}
	for _, command := range request.Gates {
		if !j.hasGate(evidence.Gate{Type: evidence.CommandPass, Command: command}) {
			return fmt.Sprintf("--gate %q", command)
		}
	}
	for _, command := range request.Setup {
		if !slices.Contains(j.Spec.Setup, command) {
			return fmt.Sprintf("--setup %q", command)
		}
	}
	for _, pattern := range request.MayChange {
		if !slices.Contains(j.Spec.MayChange, pattern) {
			return fmt.Sprintf("--may-change %q", pattern)
		}
	}
	return ""
}

func (j *Job) hasGate(wanted evidence.Gate) bool {
	for gate := range j.Gates() {
		if gate.Key() == wanted.Key() {
			return true
		}
	}
	return false
}
