package attempt

import (
	"context"
	"time"

	"omk-ci/evidence/record"
	"omk-ci/runner/workspace"
)

// Question is for a read-only helper.
type Question struct {
	Helper string // its id, without record.HelperPrefix
	Role   string
	Prompt string
	About  workspace.Version
	// Accept, if set, says what is wrong with an answer. The attempt then fails with that cause.
	Accept func(answer string) error
}

// Consult has a helper answer the question, as one whole attempt on record.
func (s *Starter) Consult(ctx context.Context, question Question) (string, error) {
	id, log := record.HelperPrefix+question.Helper, s.Pool.Log
	a, err := s.Run(ctx, Request{
		Task: id, Role: question.Role, Try: log.Attempts(id) + 1, Agent: s.Pool.Job.HelperAgent(), Prompt: question.Prompt,
		Timeout: time.Duration(s.Pool.Job.Spec.Defaults.Timeout),
		From:    question.About, Tree: question.About.Tree,
	})
	if err == nil && question.Accept != nil {
		if problem := question.Accept(a.Summary); problem != nil {
			err = &record.Failure{Class: record.ClassAgentExit, Cause: problem.Error(), Task: id, Log: a.Log}
		}
	}
	status, failure := Ending(ctx, err)
	if status != record.StatusCancelled {
		log.Append(record.Event{Type: record.AttemptEnded, Task: id, Attempt: a.Number, Failure: failure})
	}
	log.Append(record.Event{Type: record.TaskEnded, Task: id, Status: status, Failure: failure})
	return a.Summary, err
}

// Ending says how a task stands whose last step gave err.
func Ending(ctx context.Context, err error) (record.Status, *record.Failure) {
	if err == nil {
		return record.StatusPassed, nil
	}
	failure := record.Classify(err)
	switch {
	case ctx.Err() != nil && failure.Class == record.ClassInternal:
		return record.StatusCancelled, nil
	case failure.Class.Verdict() == record.VerdictFail:
		return record.StatusFailed, failure
	}
	return record.StatusError, failure
}
