package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	"omk-ci/evidence/record"
	"omk-ci/reporters/console"
)

// untilSignal returns a context that the first signal to stop cancels, with the exit code as its cause.
// Later signals are ignored: a CI runner sends a second one while the reports are being written.
func untilSignal(ctx context.Context) context.Context {
	ctx, cancel := context.WithCancelCause(ctx)
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
	console.SurviveClosedPipes()
	go func() { cancel(exitSignal + exitCode((<-signals).(syscall.Signal))) }()
	return ctx
}

// exitWith returns the error that gives the verdict's exit code.
func exitWith(ctx context.Context, verdict record.Verdict) error {
	if code, signalled := errors.AsType[exitCode](context.Cause(ctx)); signalled && verdict == record.VerdictCancelled {
		return code
	}
	if verdictCode(verdict) == exitPass {
		return nil
	}
	return verdictCode(verdict)
}
