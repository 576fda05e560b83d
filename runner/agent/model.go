package agent

import (
	"context"
	"fmt"

	"omk-ci/evidence/plain"
	"omk-ci/evidence/record"
	"omk-ci/runner/agent/kimi"
	"omk-ci/runner/gateway"
	"omk-ci/runner/proc"
)

// runKimi runs Kimi against a gateway session of its own.
func (c *Crew) runKimi(ctx context.Context, job Job) (string, error) {
	install, err := c.kimi()
	if err != nil {
		return "", err
	}
	models, err := c.gateway()
	if err != nil {
		return "", err
	}
	session, err := models.Open(gateway.Attempt{
		Task: job.Task, Role: job.Role, Number: job.Attempt,
		Paths:  []string{job.Box.Dir(), job.Box.Home(), job.Box.Temp()},
		Budget: job.Budget, OnUsage: job.OnUsage, Traffic: job.Traffic, Replay: job.Replay,
	})
	if err != nil {
		return "", err
	}
	transcript := kimi.NewTranscript(job.Log)
	stderr := &plain.Tail{Size: maxErrors} // it repeats the output of Kimi's commands, which the transcript has
	exit, err := install.Run(ctx, job.Box, kimi.Turn{
		BaseURL: session.URL, Token: session.Token, Model: job.Model, MCP: job.MCP,
		ReadOnly: job.ReadOnly, Instructions: job.Instructions, Prompt: job.Prompt,
	}, proc.Command{Env: job.Env, Stdout: transcript, Stderr: stderr, Timeout: job.Timeout, Grace: grace})

	stopped := session.Close()
	switch trouble, stall := session.Trouble(), session.Stall(job.Timeout/4); {
	case err != nil:
		err = fmt.Errorf("run Kimi: %w", err)
	case stopped != nil:
		err = stopped
	case exit.TimedOut && stall != nil:
		err = stall
	case exit.Code != 0 && !exit.TimedOut && trouble != "":
		err = record.Failuref(record.ClassProvider, "%s", trouble)
	default:
		err = c.failure(job, exit, kimi.Complaint(stderr.String()))
	}
	return transcript.Summary(), err
}
