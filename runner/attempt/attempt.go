// Package attempt runs one worker, in any role, and takes the snapshot of what it left.
//
// It records the attempt's start and the worker's end. Judging the snapshot is the caller's.
package attempt

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"time"

	"omk-ci/evidence/record"
	"omk-ci/runner/agent"
	"omk-ci/runner/gateway"
	"omk-ci/runner/line"
	"omk-ci/runner/prompt"
	"omk-ci/runner/spec"
	"omk-ci/runner/workspace"
)

// Starter starts the attempts of one run.
type Starter struct {
	Pool   *workspace.Pool
	Crew   *agent.Crew
	Keeper line.Keeper
	Budget *gateway.Budget
	Env    []string // for every worker
}

// Request is one attempt to make.
type Request struct {
	Task, Role string
	Try        int
	Agent      spec.Agent
	Timeout    time.Duration
	Prompt     string
	From       workspace.Version // the merged tip
	Tree       string            // what the worker is given
	Replay     io.Reader         // recorded model traffic to answer from
}

// Attempt is what a worker left.
type Attempt struct {
	Task   string
	Number int
	record.Work
}

// Name returns the start of the path of one of the attempt's files, in logs or workers.
func (a Attempt) Name(folder string) string {
	return fmt.Sprintf("%s/%s/attempt-%d.", folder, a.Task, a.Number)
}

// Run makes the attempt. Even with an error, the attempt is on record and holds whatever could be kept.
func (s *Starter) Run(ctx context.Context, request Request) (Attempt, error) {
	log := s.Pool.Log
	a := Attempt{Task: request.Task, Number: log.Attempts(request.Task) + 1}
	start := record.AttemptStart{Role: request.Role, Try: request.Try, Commit: request.From.Commit, Tree: request.Tree}
	var err error
	start.Patch, _, err = s.Keeper.Keep(ctx, request.From.Tree, request.Tree, a.Name("workers")+"start.patch")
	log.Append(record.Event{Type: record.AttemptStarted, Task: a.Task, Attempt: a.Number, Start: &start})
	if err != nil {
		return a, err
	}
	a.Prompt = log.Save(a.Name("workers")+"prompt.md", request.Prompt)
	err = s.work(ctx, request, &a)
	log.Append(record.Event{Type: record.WorkerEnded, Task: a.Task, Attempt: a.Number, Work: &a.Work})
	if failure, ok := errors.AsType[*record.Failure](err); ok && failure.Log == "" {
		located := *failure
		located.Log = a.Log
		return a, &located
	}
	return a, err
}

func (s *Starter) work(ctx context.Context, request Request, a *Attempt) (err error) {
	config, role := s.Pool.Job.Agent(request.Agent), s.Pool.Job.Roles[request.Role]
	place, err := s.Pool.Open(ctx, workspace.Request{
		Commit: request.From.Commit, Tree: request.Tree,
		From: request.From, Read: s.Crew.Readable(config), ForWorker: true,
	})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, place.Close()) }()

	ended := s.employ(ctx, request, a, agent.Job{Config: config, Box: place.Box, ReadOnly: role.ReadOnly, Instructions: role.Instructions})
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if reason, gaveUp := prompt.GaveUp(a.Summary); gaveUp && (ended == nil || record.Classify(ended).Class == record.ClassAgentExit) {
		ended = record.Failuref(record.ClassGaveUp, "the worker gave up: %s", reason)
	}
	if role.ReadOnly {
		a.Tree = request.From.Tree
		return ended
	}
	return errors.Join(s.snapshot(ctx, place, request.From.Tree, a), ended)
}

func (s *Starter) employ(ctx context.Context, request Request, a *Attempt, job agent.Job) error {
	log, redactor := s.Pool.Log, s.Keeper.Redactor
	transcript, traffic := log.StoreOutput(a.Name("logs")+"log"), log.StoreText(a.Name("workers")+"traffic.jsonl")
	job.Task, job.Role, job.Attempt = request.Task, request.Role, request.Try
	job.Prompt, job.Timeout, job.Replay = redactor.String(request.Prompt), request.Timeout, request.Replay
	job.Env = append(slices.Clone(s.Env),
		"OMK_TASK_ID="+request.Task, "OMK_ROLE="+request.Role, "OMK_ATTEMPT="+strconv.Itoa(request.Try))
	job.Budget, job.Log = s.Budget, transcript
	job.Traffic = func() (io.Writer, error) { return traffic, nil }
	job.OnUsage = func(usage record.Usage) {
		log.Append(record.Event{Type: record.UsageMetered, Task: a.Task, Attempt: a.Number, Usage: &usage})
	}
	summary, err := s.Crew.Work(ctx, job)
	if err != nil && ctx.Err() == nil {
		fmt.Fprintln(transcript, "omk-ci:", err)
	}
	a.Summary, a.Log, a.Traffic = redactor.String(summary), transcript.Close(), traffic.Close()
	return err
}

// snapshot keeps what the worker left, apart from its edits to omk-ci's own files, such as ticks in the list.
func (s *Starter) snapshot(ctx context.Context, place *workspace.Workspace, from string, a *Attempt) error {
	tree, err := place.Snapshot(ctx)
	if err != nil {
		return err
	}
	if left := place.LeftOut(); len(left) > 0 {
		s.Pool.Log.Note("Task %s changed %q (%d in all), which is no part of the result, for set-up made that file or its folder.", a.Task, left[0], len(left))
	}
	if tree, err = s.Pool.Repo.Overlay(ctx, tree, from, s.Pool.Job.OwnFiles()); err != nil {
		return err
	}
	if a.Patch, a.Changes, err = s.Keeper.Keep(ctx, from, tree, a.Name("workers")+"patch"); err == nil {
		a.Tree = tree
	}
	return err
}
