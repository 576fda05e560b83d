package agent

import (
	"cmp"
	"context"
	"io"
	"strings"
	"time"

	"omk-ci/evidence/plain"
	"omk-ci/evidence/record"
	"omk-ci/runner/gateway"
	"omk-ci/runner/proc"
	"omk-ci/runner/sandbox"
)

const (
	maxSummary = 32 << 10
	maxAnswer  = 1 << 20 // a read-only role's answer is its whole work, such as a plan
	maxErrors  = 16 << 10
	grace      = time.Second
)

// Job is one attempt of one worker.
type Job struct {
	Config
	Box          *sandbox.Box
	Task, Role   string
	Attempt      int
	ReadOnly     bool
	Instructions string // the role's text: the same for many jobs, so that the provider's cache serves it
	Prompt       string
	Env          []string
	Timeout      time.Duration
	Budget       *gateway.Budget
	OnUsage      func(record.Usage)        // called with each reply's usage
	Log          io.Writer                 // gets a readable transcript, not yet redacted
	Traffic      func() (io.Writer, error) // called at most once, and only if there is model traffic
	Replay       io.Reader                 // recorded traffic to answer from, in place of a model
}

// Work runs the job to its end. The error is a *record.Failure or the context's; with it comes
// whatever the worker had said by then.
func (c *Crew) Work(ctx context.Context, job Job) (summary string, err error) {
	job.Log = cmp.Or(job.Log, io.Discard)
	work := c.runKimi
	if job.Command != "" {
		work = c.runCommand
	}
	said, err := work(ctx, job)
	// Redacting comes first, for the cut could fall inside a secret.
	end := plain.Tail{Size: job.summaryLimit()}
	_, _ = io.WriteString(&end, c.redactor.String(said)) // a Tail cannot fail
	return strings.TrimSpace(strings.ToValidUTF8(end.String(), "\uFFFD")), cmp.Or(ctx.Err(), err)
}

func (j Job) summaryLimit() int {
	if j.ReadOnly {
		return maxAnswer
	}
	return maxSummary
}

// failure classifies the way a worker's process ended. It is nil for exit code 0.
func (c *Crew) failure(job Job, exit proc.Exit, complaint string) error {
	switch {
	case exit.TimedOut:
		return record.Failuref(record.ClassTimeout, "the worker did not end within %s; raise the task's timeout", job.Timeout)
	case exit.Code == 0:
		return nil
	}
	failure := record.Failuref(record.ClassAgentExit, "the worker exited %d", exit.Code)
	complaint = strings.TrimSpace(plain.Text(c.redactor.String(complaint)))
	if complaint != "" {
		failure.Cause += ": " + plain.Line(complaint[strings.LastIndexByte(complaint, '\n')+1:], 300)
	}
	if hint := sandbox.Hint(complaint); hint != "" {
		failure.Cause += "; " + hint
	}
	return failure
}
