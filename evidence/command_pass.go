package evidence

import (
	"context"

	"omk-ci/evidence/record"
)

func commandPass() kind {
	return kind{name: CommandPass, required: []string{"command"}, optional: []string{"timeout"}, readsTree: true, check: checkCommandPass}
}

func checkCommandPass(ctx context.Context, g Gate, s Subject) (record.Outcome, error) {
	if plan := g.testPlan(s); !plan.Plain() {
		return g.checkTests(ctx, s, plan)
	}
	return inWorkspace(ctx, s.Change, func(workspace Workspace) (record.Outcome, error) {
		outcome, err := g.execute(ctx, workspace, nil, s.Log)
		outcome.ExitCodeOnly = true
		return outcome, err
	})
}
