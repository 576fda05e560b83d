package evidence

import (
	"context"

	"omk-ci/evidence/record"
	"omk-ci/evidence/testrunner"
)

func commandPass() kind {
	return kind{name: CommandPass, required: []string{"command"}, optional: []string{"timeout"}, readsTree: true, check: checkCommandPass}
}

func checkCommandPass(ctx context.Context, g Gate, s Subject) (record.Outcome, error) {
	if plan := g.recognise(s); !plan.Plain() {
		return g.checkTests(ctx, s, plan)
	}
	return inWorkspace(ctx, s.Change, func(workspace Workspace) (record.Outcome, error) {
		outcome, err := g.execute(ctx, workspace, nil, s.Log)
		outcome.ExitCodeOnly = true
		return outcome, err
	})
}

// recognise also reads the base, so that a change cannot free the command from running tests.
func (g Gate) recognise(s Subject) testrunner.Plan {
	plan := testrunner.Recognise(g.Command, s.Change.Files)
	if plan.Indirect && !plan.Certain && s.Base.Files != nil {
		plan.Certain = testrunner.Recognise(g.Command, s.Base.Files).Certain
	}
	return plan
}
