// Package wording holds what every report says in the same words.
//
// Each string that it returns is free of control characters and workflow commands. Escaping it for
// Markdown, XML or HTML is left to the report.
package wording

import (
	"cmp"
	"fmt"
	"strings"

	"omk-ci/evidence/record"
)

// Verdict is the word that a report leads with.
func Verdict(r *record.Record) string { return strings.ToUpper(Short(string(r.Verdict))) }

// Name is what the run is called.
func Name(r *record.Record) string { return Short(cmp.Or(r.Run.Name, r.Run.ID)) }

// Tally says how far the run got, such as "2 of 3 tasks passed, 1 failed".
func Tally(r *record.Record) string {
	if len(r.Tasks) == 0 {
		return tallyWithoutTasks(r)
	}
	counts := map[string]int{}
	for _, task := range r.Tasks {
		counts[Status(r, task)]++
	}
	parts := []string{Number(int64(counts["passed"])) + " of " + Count(len(r.Tasks)-counts[statusDone], "task") + " passed"}
	for _, status := range []string{"failed", "error", "cancelled", "interrupted", "running", "pending", "skipped", statusIgnored} {
		if counts[status] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[status], status))
		}
	}
	if counts[statusDone] > 0 {
		parts = append(parts, fmt.Sprintf("%d done before the run", counts[statusDone]))
	}
	return strings.Join(parts, ", ")
}

func tallyWithoutTasks(r *record.Record) string {
	check := r.FinalCheck()
	if check == nil && r.Run.Verify {
		return "no gate ran"
	}
	if check == nil {
		return "no task ran"
	}
	passed := 0
	for _, gate := range check.Gates {
		if gate.Passed {
			passed++
		}
	}
	return fmt.Sprintf("%d of %s passed", passed, Count(len(check.Gates), "gate"))
}

// Elapsed is the time from the first event to the last.
func Elapsed(r *record.Record) string { return Duration(r.Updated.Sub(r.Started)) }

// FirstCause is why the run is not green. It is nil for a pass, and for a live run with no failure yet.
func FirstCause(r *record.Record) *record.Failure {
	switch {
	case r.Verdict == record.VerdictPass:
		return nil
	case r.Failure != nil:
		return r.Failure
	case r.Verdict == record.VerdictCancelled:
		return &record.Failure{Cause: "the run was cancelled"}
	case r.Verdict == record.VerdictInterrupted:
		return &record.Failure{Cause: "the run's process ended before it reached a verdict"}
	}
	for _, task := range r.Tasks {
		if task.Failure != nil && !task.Ignored {
			return task.Failure
		}
	}
	return nil
}

// Cause is a failure on one line: the task, the gate, the cause and its class.
func Cause(f *record.Failure) string {
	place := Join(", ", Labelled("task", f.Task), Labelled("gate", f.Gate))
	return Join(": ", place, Reason(f))
}

// Reason is Cause without the place.
func Reason(f *record.Failure) string {
	if f.Class == "" {
		return Line(f.Cause, LineWidth)
	}
	return fmt.Sprintf("%s (%s)", Line(f.Cause, LineWidth), Short(string(f.Class)))
}

// Labelled puts a label before a value, and is empty where the value is.
func Labelled(label, value string) string {
	if value == "" {
		return ""
	}
	return label + " " + Short(value)
}

// Usage spells out tokens, and their price where the spec gives one. It is empty where no model was metered.
func Usage(usage record.Usage, prices *record.Prices) string {
	if usage.Total() == 0 {
		return ""
	}
	tokens := fmt.Sprintf("%s tokens (%s in, of which %s cached; %s out)",
		Number(usage.Total()), Number(usage.Input), Number(usage.Cached), Number(usage.Output))
	return Join(", ", tokens, Cost(usage, prices))
}

// Cost is empty where the spec gives no prices.
func Cost(usage record.Usage, prices *record.Prices) string {
	if prices == nil {
		return ""
	}
	return dollars(prices.Cost(usage))
}

func dollars(cost float64) string {
	if cost == 0 || cost >= 0.01 {
		return fmt.Sprintf("$%.2f", cost)
	}
	return "under $0.01"
}
