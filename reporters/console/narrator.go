package console

import (
	"fmt"
	"strings"

	"omk-ci/evidence/record"
	"omk-ci/reporters/wording"
)

const finalCheck = "final check"

// narrator turns events into lines that stay.
type narrator struct {
	colours palette
	live    bool // the live view shows what is going well, so only results and trouble get a line
}

func (n narrator) tell(e record.Event, r *record.Record) []entry {
	task := r.Task(e.Task)
	switch e.Type {
	case record.RunStarted, record.RunResumed:
		return n.opening(e, r)
	case record.Planned:
		return say(fmt.Sprintf("plan: %s, up to %d at a time", wording.Count(len(r.Tasks), "task"), r.Run.Jobs))
	case record.Noted:
		return say(n.colours.paint(wording.Warn, "note: ") + wording.Line(e.Note, wording.LineWidth))
	case record.AttemptStarted:
		if n.live && len(task.Modes) == 0 {
			return nil
		}
		return say(n.line(wording.Busy, e.Task, wording.Join(", ", fmt.Sprintf("attempt %d started", e.Attempt), wording.Modes(task.Modes))))
	case record.CheckStarted:
		return n.unlessLive(say(n.line(wording.Busy, "", "started")))
	case record.GateEnded:
		return n.gate(e.Task, *e.Gate)
	case record.AttemptEnded:
		return n.failure(e.Task, fmt.Sprintf("attempt %d failed", e.Attempt), &task.LastAttempt().Judgement)
	case record.CheckEnded:
		if e.Failure == nil {
			return say(n.line(wording.Good, "", "passed"))
		}
		return n.failure("", "failed", &r.FinalCheck().Judgement)
	case record.TaskEnded:
		return n.taskEnd(r, task)
	default:
		return nil
	}
}

func say(line string) []entry { return []entry{{line: line}} }

func (n narrator) unlessLive(entries []entry) []entry {
	if n.live {
		return nil
	}
	return entries
}

func (n narrator) line(tone wording.Tone, task, text string) string {
	if task == "" {
		task = finalCheck
	}
	return n.colours.paint(tone, tone.Symbol()+" "+wording.Short(task)) + ": " + text
}

func (n narrator) opening(e record.Event, r *record.Record) []entry {
	verb := "started"
	if e.Type == record.RunResumed {
		verb = "resumed"
	}
	entries := say(fmt.Sprintf("run %s %s: %s", wording.Short(r.Run.ID), verb,
		wording.Join(" on ", wording.Name(r), wording.Commit(r.Run.Base))))
	for _, notice := range wording.Notices(r) {
		entries = append(entries, entry{line: n.colours.paint(wording.Warn, notice.String())})
	}
	for _, banner := range wording.Banners(r) {
		entries = append(entries, entry{line: "mode: " + banner})
	}
	return entries
}

func (n narrator) gate(task string, gate record.GateResult) []entry {
	if gate.Passed {
		return n.unlessLive(say(n.line(wording.Quiet, task, gateLine(gate))))
	}
	entries := say(n.line(wording.Bad, task, gateLine(gate)))
	findings := wording.Findings(gate)
	for _, finding := range findings[:min(len(findings), tailLines)] {
		entries = append(entries, entry{line: "    - " + finding})
	}
	entries[len(entries)-1].log = gate.Log
	return entries
}

func gateLine(gate record.GateResult) string {
	notes := strings.Join(append(wording.GateMarks(gate), wording.Seconds(gate.Seconds)), ", ")
	result := wording.Join(": ", "gate "+wording.GateStatus(gate), wording.Short(gate.Label), wording.Line(gate.Detail, wording.LineWidth))
	return result + " (" + notes + ")"
}

func (n narrator) failure(task, what string, j *record.Judgement) []entry {
	if j.Failure == nil {
		return nil
	}
	told := entry{line: n.line(wording.Bad, task, what+": "+wording.Reason(j.Failure)), log: j.Failure.Log}
	for _, gate := range j.Gates {
		if !gate.Passed && gate.Log == told.log {
			told.log = "" // it followed the gate's own line
		}
	}
	return []entry{told}
}

func (n narrator) taskEnd(r *record.Record, task *record.Task) []entry {
	status := wording.Status(r, task)
	text := status
	if effort := wording.Effort(r, task); effort != "" {
		text += " (" + effort + ")"
	}
	if task.Failure != nil {
		text += ": " + wording.Line(task.Failure.Cause, wording.LineWidth)
	}
	return say(n.line(wording.ToneOf(status), task.ID, text))
}
