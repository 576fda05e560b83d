package evidence

import (
	"context"
	"slices"

	"omk-ci/evidence/protect"
	"omk-ci/evidence/record"
)

func diffNonempty() kind { return kind{name: DiffNonempty, check: checkDiffNonempty} }

func checkDiffNonempty(_ context.Context, _ Gate, s Subject) (record.Outcome, error) {
	switch {
	case len(s.Changes) == 0:
		return record.Outcome{Class: record.ClassNoChange, Detail: "no file changed"}, nil
	case !HasWork(s.Changes, s.LocksAreLitter):
		return record.Outcome{Class: record.ClassNoChange, Detail: "no file changed, apart from a lock file that a tool left: " + s.Changes[0].Path}, nil
	}
	return record.Passf("%s changed", count(len(s.Changes), "file")), nil
}

// HasWork is false for no change, and for the new lock file that merely running the tests can leave.
func HasWork(changes []record.Change, locksAreLitter bool) bool {
	return slices.ContainsFunc(changes, func(c record.Change) bool {
		return !locksAreLitter || c.Kind != record.Added || !protect.IsLock(c.Path)
	})
}
