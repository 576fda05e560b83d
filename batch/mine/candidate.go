package mine

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"omk-ci/evidence"
	"omk-ci/evidence/protect"
	"omk-ci/evidence/record"
	"omk-ci/runner"
	"omk-ci/runner/detect"
	"omk-ci/runner/job"
	"omk-ci/runner/judge"
	"omk-ci/runner/scaffold"
	"omk-ci/runner/spec"
	"omk-ci/runner/worktree"
)

const hiddenTestsNote = "\n\nMake this change. Tests that you cannot see will check it, so add none of your own."

// candidate is a commit on its way to being a case. It is dropped once it has a Reason.
type candidate struct {
	Commit
	message string
	setup   []string
	gates   []evidence.Gate
}

// inspect drops what the diff alone rules out.
func (m *miner) inspect(ctx context.Context, past worktree.PastCommit) (*candidate, error) {
	c := &candidate{Commit: Commit{ID: past.ID[:idLength], Commit: past.ID, Subject: subject(past.Message), parent: past.Parent}, message: past.Message}
	if past.Parent == "" {
		c.Reason = "it has no parent in this clone"
		return c, nil
	}
	before, err := m.repo.TreeOf(ctx, past.Parent)
	if err != nil {
		return nil, err
	}
	after, err := m.repo.TreeOf(ctx, past.ID)
	if err != nil {
		return nil, err
	}
	changes, err := m.repo.Changes(ctx, before, after)
	if err != nil {
		return nil, err
	}
	tests := slices.DeleteFunc(slices.Clone(changes), func(change record.Change) bool {
		return !protect.IsTest(m.repo.Files(before), m.repo.Files(after), change)
	})
	project := detect.Inspect(m.repo.Files(before))
	if c.gates, c.setup = scaffold.GatesFor(project, m.Gates), m.Setup; len(c.setup) == 0 {
		c.setup = project.Setup
	}
	c.gates = slices.DeleteFunc(c.gates, func(gate evidence.Gate) bool { return !gate.Decides() })
	switch {
	case len(tests) == 0:
		c.Reason = "it changes no test"
	case len(tests) == len(changes):
		c.Reason = "it changes only tests"
	case slices.ContainsFunc(tests, func(change record.Change) bool { return change.Kind == record.Deleted }):
		c.Reason = "it deletes or moves tests, which a worker could not know to do"
	case past.Message == "":
		c.Reason = "it has no message to serve as the task"
	case len(c.gates) == 0:
		c.Reason = "no test command was found before it: name one with --gate"
	}
	for i := range c.gates {
		for _, test := range tests {
			c.gates[i].Hidden, c.gates[i].HiddenFrom = append(c.gates[i].Hidden, test.Path), past.ID
		}
	}
	return c, nil
}

// prove has the commit itself judged as a trial would be. An error means that no other commit would fare better.
func (m *miner) prove(ctx context.Context, c *candidate) error {
	if c.Reason != "" {
		return nil
	}
	text, err := c.caseSpec()
	if err == nil {
		_, err = spec.Decode(c.ID+".yaml", text)
	}
	if err != nil {
		c.Reason = "it cannot be written as a spec: " + err.Error()
		return nil //nolint:nilerr // the fault is this commit's alone
	}
	rec, err := m.verify(ctx, c)
	switch {
	case err != nil:
		return err
	case rec.Verdict == record.VerdictPass:
		c.spec = text
	case rec.Failure == nil:
		return ctx.Err()
	case rec.Failure.Class == record.ClassSandbox:
		return rec.Failure
	default:
		c.Reason = reasonFor(rec.Failure)
	}
	return nil
}

// caseSpec gives one attempt: a retry would hear that the hidden tests failed.
func (c *candidate) caseSpec() ([]byte, error) {
	task := spec.Task{ID: "change", Prompt: c.message + hiddenTestsNote, Retries: new(0), Gates: c.gates}
	return (&spec.Spec{Name: c.ID, Setup: c.setup, Tasks: []spec.Task{task}}).YAML()
}

// verify passes twice in a row to screen out flaky tests. Of several gates, the first must fail before the commit.
func (m *miner) verify(ctx context.Context, c *candidate) (*record.Record, error) {
	gates := slices.Clone(c.gates)
	gates[0].FailsFirst, gates[0].Repeat = true, 2
	text, err := (&spec.Spec{Name: c.ID, Setup: c.setup, Gates: gates}).YAML()
	if err != nil {
		return nil, err
	}
	file := filepath.Join(m.scratch, c.ID+".yaml")
	if err := os.WriteFile(file, text, 0o600); err != nil {
		return nil, err
	}
	result, err := runner.Run(ctx, runner.Options{
		Kind: job.Verify, SpecPath: file,
		Dir: m.source.Top, Base: c.parent, Head: c.Commit.Commit, Folder: filepath.Join(m.scratch, c.ID), Detached: true,
		Jobs: 1, Sandbox: m.Sandbox, Archive: record.ArchiveNone, Version: m.Version,
	})
	return result.Record, err
}

func reasonFor(failure *record.Failure) string {
	switch {
	case failure.Class == record.ClassProtected:
		return "it changes what no worker may: " + failure.Cause
	case failure.Class.Verdict() == record.VerdictError:
		return "it could not be tested: " + failure.Cause
	case strings.HasPrefix(failure.Cause, judge.PassesBefore):
		return "its tests already pass before it"
	default:
		return "its tests do not pass after it: " + failure.Cause
	}
}
