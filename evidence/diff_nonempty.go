package evidence

import (
	"context"

	"omk-ci/evidence/record"
)

func diffNonempty() kind { return kind{name: DiffNonempty, check: checkDiffNonempty} }

func checkDiffNonempty(_ context.Context, _ Gate, s Subject) (record.Outcome, error) {
	if len(s.Changes) == 0 {
		return record.Outcome{Class: record.ClassNoChange, Detail: "no file changed"}, nil
	}
	return record.Passf("%s changed", count(len(s.Changes), "file")), nil
}
