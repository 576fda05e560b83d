package record

import (
	"errors"
	"fmt"
)

// Verdict is how a run ended.
type Verdict string

// A run that has not ended is Running while its process lives, and Interrupted after that.
const (
	VerdictPass        Verdict = "pass"
	VerdictFail        Verdict = "fail"
	VerdictError       Verdict = "error"
	VerdictCancelled   Verdict = "cancelled"
	VerdictRunning     Verdict = "running"
	VerdictInterrupted Verdict = "interrupted"
)

func (v Verdict) isFinal() bool {
	return v == VerdictPass || v == VerdictFail || v == VerdictError || v == VerdictCancelled
}

// Status is where a task stands.
type Status string

// The first two are the only ones that can still change.
const (
	StatusPending   Status = "pending"
	StatusRunning   Status = "running"
	StatusPassed    Status = "passed"
	StatusFailed    Status = "failed"
	StatusError     Status = "error"
	StatusSkipped   Status = "skipped"
	StatusCancelled Status = "cancelled"
)

// Class is the kind of cause behind a red result.
type Class string

// These mean that the work is not good enough.
const (
	ClassGate      Class = "gate"
	ClassNoChange  Class = "no-change"
	ClassProtected Class = "protected"
	ClassConflict  Class = "conflict"
	ClassTimeout   Class = "timeout"
	ClassBudget    Class = "budget"
	ClassGaveUp    Class = "gave-up"
	ClassAgentExit Class = "agent-exit"
	ClassSecret    Class = "secret"
)

// These mean that nothing was learned about the work.
const (
	ClassAuth      Class = "auth"
	ClassQuota     Class = "quota"
	ClassProvider  Class = "provider"
	ClassMCP       Class = "mcp"
	ClassPreflight Class = "preflight"
	ClassSetup     Class = "setup"
	ClassSandbox   Class = "sandbox"
	ClassInternal  Class = "internal"
)

// Verdict is the verdict of a run that ends with this class.
func (c Class) Verdict() Verdict {
	switch c {
	case ClassGate, ClassNoChange, ClassProtected, ClassConflict, ClassTimeout,
		ClassBudget, ClassGaveUp, ClassAgentExit, ClassSecret:
		return VerdictFail
	default:
		return VerdictError
	}
}

// Failure is a classified cause. It is an error, so that it can travel up through any call.
type Failure struct {
	Class Class  `json:"class"`
	Cause string `json:"cause"`
	Task  string `json:"task,omitempty"`
	Gate  string `json:"gate,omitempty"` // the gate's label
	Log   string `json:"log,omitempty"`  // relative to the run folder
}

func (f *Failure) Error() string { return f.Cause }

// Failuref returns a failure of the class, with a one-line cause.
func Failuref(class Class, format string, args ...any) *Failure {
	return &Failure{Class: class, Cause: fmt.Sprintf(format, args...)}
}

// Preflightf returns a failure for something that the machine or the repository lacks.
func Preflightf(format string, args ...any) *Failure {
	return Failuref(ClassPreflight, format, args...)
}

// Classify returns the failure inside err, or an internal one where nobody gave it a class.
func Classify(err error) *Failure {
	if failure, ok := errors.AsType[*Failure](err); ok {
		return failure
	}
	return Failuref(ClassInternal, "%v", err)
}
