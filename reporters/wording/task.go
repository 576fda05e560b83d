package wording

import (
	"fmt"
	"slices"
	"time"

	"omk-ci/evidence/record"
)

// ExitCodeOnly marks a gate that passed or failed with no test report behind it.
const ExitCodeOnly = "exit code only"

const (
	statusDone    = "done"
	statusIgnored = "ignored"
)

// Tone is how a status looks: its colour and its symbol.
type Tone string

// Good is only for what passed.
const (
	Good  Tone = "good"
	Bad   Tone = "bad"
	Warn  Tone = "warn"
	Busy  Tone = "busy"
	Quiet Tone = "quiet"
)

// ToneOf takes a verdict, or a word from Status or Outcome.
func ToneOf[S ~string](status S) Tone {
	switch status {
	case "pass", "passed":
		return Good
	case "fail", "failed":
		return Bad
	case "error", "cancelled", "interrupted", statusIgnored:
		return Warn
	case "running":
		return Busy
	default:
		return Quiet
	}
}

// Symbol tells tones apart without colour.
func (t Tone) Symbol() string {
	switch t {
	case Good:
		return "✓"
	case Bad:
		return "✗"
	case Warn:
		return "!"
	case Busy:
		return "▸"
	default:
		return "–"
	}
}

// Status is one word for where a task or helper stands.
func Status(r *record.Record, task *record.Task) string {
	switch {
	case task.Done:
		return statusDone
	case task.Ignored:
		return statusIgnored
	case task.Status == record.StatusRunning && task.IsHelper() && task.LastAttempt() != nil:
		return Outcome(r, &task.LastAttempt().Judgement)
	case task.Status == record.StatusRunning:
		return unfinished(r)
	default:
		return Short(string(task.Status))
	}
}

// Outcome is one word for an attempt or a round of the final check.
func Outcome(r *record.Record, j *record.Judgement) string {
	switch {
	case j.Passed():
		return "passed"
	case j.Failure == nil:
		return unfinished(r)
	case j.Failure.Class.Verdict() == record.VerdictFail:
		return "failed"
	default:
		return "error"
	}
}

func unfinished(r *record.Record) string {
	if r.Verdict == record.VerdictRunning || r.Verdict == record.VerdictCancelled {
		return string(r.Verdict)
	}
	return "interrupted"
}

// GateStatus is one word for a gate.
func GateStatus(gate record.GateResult) string {
	if gate.Passed {
		return "passed"
	}
	return "failed"
}

// GateMarks lists what qualifies a gate's result.
func GateMarks(gate record.GateResult) []string {
	var marks []string
	if gate.ExitCodeOnly {
		marks = append(marks, ExitCodeOnly)
	}
	if gate.Hidden {
		marks = append(marks, "hidden")
	}
	if gate.RedBefore && gate.Passed {
		marks = append(marks, "red before the change")
	}
	return marks
}

// Findings lists the failed tests and the findings of a gate, one a line.
func Findings(gate record.GateResult) []string {
	var lines []string
	for _, test := range gate.FailedTests {
		place := test.File
		if place != "" && test.Line > 0 {
			place = fmt.Sprintf("%s:%d", place, test.Line)
		}
		lines = append(lines, Line(Join(": ", place, test.Name, test.Message), LineWidth))
	}
	for _, finding := range gate.Findings {
		lines = append(lines, Line(finding, LineWidth))
	}
	return lines
}

// Gates returns those of the task's last attempt.
func Gates(task *record.Task) []record.GateResult {
	if attempt := task.LastAttempt(); attempt != nil {
		return attempt.Gates
	}
	return nil
}

// FailedGate finds the gate that a failure names, or nil.
func FailedGate(r *record.Record, f *record.Failure) *record.GateResult {
	var gates []record.GateResult
	if task := r.Task(f.Task); task != nil {
		gates = Gates(task)
	} else if check := r.FinalCheck(); check != nil {
		gates = check.Gates
	}
	if i := slices.IndexFunc(gates, func(g record.GateResult) bool { return !g.Passed && g.Label == f.Gate }); i >= 0 {
		return &gates[i]
	}
	return nil
}

// Took is the time of an attempt or check. One that never ended counts up to the last that was heard of it.
func Took(r *record.Record, j *record.Judgement) time.Duration {
	if j.Ended.IsZero() {
		return max(r.Updated.Sub(j.Started), 0)
	}
	return max(j.Ended.Sub(j.Started), 0)
}

// TaskTook sums the task's attempts, leaving out those that a kill cut short.
func TaskTook(r *record.Record, task *record.Task) time.Duration {
	var total time.Duration
	for _, attempt := range task.Attempts {
		if !attempt.Ended.IsZero() || attempt == task.LastAttempt() {
			total += Took(r, &attempt.Judgement)
		}
	}
	return total
}

// Effort is what a task took: time, attempts past the first, and tokens. It is empty if it never started.
func Effort(r *record.Record, task *record.Task) string {
	if len(task.Attempts) == 0 {
		return ""
	}
	effort := Duration(TaskTook(r, task))
	if len(task.Attempts) > 1 {
		effort += ", " + Count(len(task.Attempts), "attempt")
	}
	if task.Usage.Total() > 0 {
		effort += ", " + Count(int(task.Usage.Total()), "token")
	}
	return effort
}

// ByUrgency returns the tasks with those that went wrong first, and otherwise in the plan's order.
func ByUrgency(r *record.Record) []*record.Task {
	var urgent, rest []*record.Task
	for _, task := range r.Tasks {
		if tone := ToneOf(Status(r, task)); tone == Bad || tone == Warn {
			urgent = append(urgent, task)
		} else {
			rest = append(rest, task)
		}
	}
	return append(urgent, rest...)
}
