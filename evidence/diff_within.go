package evidence

import (
	"context"
	"strings"

	"omk-ci/evidence/glob"
	"omk-ci/evidence/record"
)

func diffWithin() kind {
	return kind{name: DiffWithin, required: []string{"paths"}, check: checkDiffWithin}
}

func checkDiffWithin(_ context.Context, g Gate, s Subject) (record.Outcome, error) {
	var outside []string
	for _, change := range s.Changes {
		if !glob.Match(g.Paths, change.Path) {
			outside = append(outside, change.Path)
		}
	}
	allowed := strings.Join(g.Paths, ", ")
	if len(outside) > 0 {
		return record.Failf("%s changed outside %s: %s", count(len(outside), "file"), allowed, firstFew(outside)), nil
	}
	return record.Passf("nothing changed outside %s", allowed), nil
}
