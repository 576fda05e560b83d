package main

import (
	"errors"
	"strconv"

	"omk-ci/evidence/record"
)

// exitCode is the error of a command that has already said all there is to say.
type exitCode int

const (
	exitPass     exitCode = 0
	exitFail     exitCode = 1
	exitUsage    exitCode = 2
	exitError    exitCode = 3
	exitDiverged exitCode = 4
	exitSignal   exitCode = 128 // plus the signal's number
)

func (c exitCode) Error() string { return "exit status " + strconv.Itoa(int(c)) }

// exitCodeOf takes an error with no class for bad input: a flag, a spec or an archive.
func exitCodeOf(err error) exitCode {
	if code, ok := errors.AsType[exitCode](err); ok || err == nil {
		return code
	}
	if failure, ok := errors.AsType[*record.Failure](err); ok {
		return verdictCode(failure.Class.Verdict())
	}
	return exitUsage
}

func verdictCode(verdict record.Verdict) exitCode {
	switch verdict {
	case record.VerdictPass, record.VerdictUndecided:
		return exitPass
	case record.VerdictFail:
		return exitFail
	case record.VerdictCancelled:
		return exitSignal + 2
	default:
		return exitError
	}
}
