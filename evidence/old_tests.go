package evidence

import (
	"context"
	"regexp"

	"omk-ci/evidence/record"
)

// CheckOldTests is Check for a change whose tests were put back as the base had them. The gate may select or
// count on tests that the change adds, so here it needs none: only the old ones that it does select must pass.
func (g Gate) CheckOldTests(ctx context.Context, s Subject) (record.Outcome, error) {
	g.MinTests = new(0)
	outcome, err := g.Check(ctx, s)
	if outcome.Tests != nil && *outcome.Tests == (record.TestCounts{}) && selectsNothing(outcome.Detail) {
		return record.Passf("the gate selects no old test"), err
	}
	return outcome, err
}

// selectsNothing reads pytest, which alone takes a selection that matches no test for an error.
func selectsNothing(detail string) bool {
	return regexp.MustCompile(`^the command exited [45]: .*(no tests ran|deselected|not found|no name|no match)`).MatchString(detail)
}
