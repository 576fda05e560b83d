package agent

import (
	"context"
	"fmt"
	"io"
	"strings"
	"sync"

	"omk-ci/evidence/plain"
	"omk-ci/runner/proc"
)

func (c *Crew) runCommand(ctx context.Context, job Job) (string, error) {
	input := job.Prompt
	if job.Instructions != "" {
		input = strings.TrimRight(job.Instructions, "\n") + "\n\n" + input
	}
	log := &sharedWriter{to: job.Log}
	stdout := &plain.Tail{Size: 2 * job.summaryLimit()} // Work cuts it to size after redacting
	stderr := &plain.Tail{Size: maxErrors}
	exit, err := job.Box.Run(ctx, proc.Command{
		Argv:    []string{"sh", "-c", job.Command},
		Env:     job.Env,
		Stdin:   strings.NewReader(input),
		Stdout:  io.MultiWriter(stdout, log),
		Stderr:  io.MultiWriter(stderr, log),
		Timeout: job.Timeout,
		Grace:   grace,
	})
	if err != nil {
		return stdout.String(), fmt.Errorf("run the worker's command: %w", err)
	}
	return stdout.String(), c.failure(job, exit, stderr.String())
}

// sharedWriter lets two streams write to one log.
type sharedWriter struct {
	mu sync.Mutex
	to io.Writer
}

func (w *sharedWriter) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.to.Write(p)
}
