package html

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"omk-ci/evidence/plain"
	"omk-ci/evidence/record"
	"omk-ci/reporters/wording"
)

// maxOpen is how many failures start unfolded.
const maxOpen = 3

// section is a titled list of entries.
type section struct {
	Title, Anchor string
	Entries       []entry
}

// entry is a task, a helper or the final check: one line that unfolds.
type entry struct {
	badge
	Name, Title, Modes, Effort, Anchor string
	Details, Reason                    string
	Open                               bool
	Rounds                             []round // the last first
}

// round is an attempt, or a round of the final check.
type round struct {
	badge
	Name, About, Reason string
	Open                bool
	Summary             string
	Gates               []gate
	Changes             string
	Patch               source
	Logs                []namedLog
}

type gate struct {
	badge
	Label, Detail, Took string
	Marks, Findings     []string
	Open                bool
	Log                 source
}

type namedLog struct {
	Title string
	source
}

type entryBuilder struct {
	*record.Record
	folder
	anchors map[string]string
}

func sections(r *record.Record, files fs.FS, anchors map[string]string) []section {
	b := entryBuilder{r, folderOf(r, files), anchors}
	all := []section{{"Tasks", "tasks", b.tasks(wording.ByUrgency(r))}, {"Final check", "check", b.check()}, {"Helpers", "helpers", b.tasks(r.Helpers)}}
	return slices.DeleteFunc(all, func(s section) bool { return len(s.Entries) == 0 })
}

func (b entryBuilder) tasks(tasks []*record.Task) []entry {
	entries := make([]entry, len(tasks))
	for i, task := range tasks {
		e := entry{
			badge: badgeOf(wording.Status(b.Record, task)), Name: wording.Short(task.ID), Title: wording.Short(task.Title),
			Modes: wording.Modes(task.Modes), Effort: wording.Effort(b.Record, task), Anchor: b.anchors[task.ID],
			Details: wording.Labelled("role", task.Role),
		}
		if len(task.Needs) > 0 {
			e.Details += " · needs " + plain.List(task.Needs, wording.ListLimit, wording.Short)
		}
		e.Open = i < maxOpen && task.Failure != nil && len(task.Attempts) > 0 && !task.Ignored
		for _, attempt := range slices.Backward(task.Attempts) {
			e.Rounds = append(e.Rounds, b.attempt(attempt, attempt == task.LastAttempt()))
		}
		if task.Failure != nil {
			e.Reason = wording.Reason(task.Failure)
		}
		if len(e.Rounds) > 0 && e.Rounds[0].Reason == e.Reason {
			e.Reason = ""
		}
		entries[i] = e
	}
	return entries
}

func (b entryBuilder) check() []entry {
	last := b.FinalCheck()
	if last == nil {
		return nil
	}
	e := entry{
		badge: badgeOf(wording.Outcome(b.Record, &last.Judgement)), Name: "final check", Anchor: checkAnchor, Open: true,
		Title:  wording.Count(len(last.Gates), "gate") + " on the whole change",
		Effort: wording.Duration(wording.Took(b.Record, &last.Judgement)),
	}
	for i, check := range slices.Backward(b.Checks) {
		round := b.round(&check.Judgement, check == last)
		round.Name = fmt.Sprintf("Round %d", i+1)
		round.About = wording.Join(" · ", round.About, wording.Labelled("commit", wording.Commit(check.Commit)))
		round.Changes, round.Patch = changes(check.Changes), b.source(check.Patch, check == last)
		e.Rounds = append(e.Rounds, round)
	}
	return []entry{e}
}

func (b entryBuilder) attempt(attempt *record.Attempt, last bool) round {
	round, work := b.round(&attempt.Judgement, last), attempt.Work
	trouble := last && !attempt.Passed()
	round.Name = fmt.Sprintf("Attempt %d", attempt.Number)
	round.About = wording.Join(" · ", round.About, wording.Usage(attempt.Usage, b.Run.Prices))
	round.Summary, round.Changes, round.Patch = b.clip(work.Summary), changes(work.Changes), b.source(work.Patch, trouble)
	round.Logs = []namedLog{{"Transcript", b.source(work.Log, trouble)}, {"Prompt", b.source(work.Prompt, false)}}
	if f := attempt.Failure; f != nil && f.Gate == "" && f.Log != work.Log {
		round.Logs = slices.Insert(round.Logs, 0, namedLog{"Log", b.source(f.Log, trouble)})
	}
	return round
}

func (b entryBuilder) round(j *record.Judgement, last bool) round {
	r := round{badge: badgeOf(outcome(b.Record, j, last)), Open: last}
	if last || !j.Ended.IsZero() {
		r.About = wording.Duration(wording.Took(b.Record, j))
	}
	if j.Failure != nil {
		r.Reason = wording.Reason(j.Failure)
	}
	for _, result := range j.Gates {
		r.Gates = append(r.Gates, gate{
			badge: badgeOf(wording.GateStatus(result)), Label: wording.Short(result.Label),
			Detail: wording.Line(result.Detail, wording.LineWidth), Took: wording.Seconds(result.Seconds),
			Marks: wording.GateMarks(result), Findings: wording.Findings(result),
			Open: !result.Passed, Log: b.source(result.Log, last && !result.Passed),
		})
	}
	return r
}

// outcome knows that a round with no end, and another after it, was cut short before a resume.
func outcome(r *record.Record, j *record.Judgement, last bool) string {
	if j.Ended.IsZero() && !last {
		return string(record.VerdictInterrupted)
	}
	return wording.Outcome(r, j)
}

func changes(list []record.Change) string {
	if len(list) == 0 {
		return ""
	}
	paths := make([]string, min(len(list), 3))
	for i := range paths {
		paths[i] = wording.Short(list[i].Path)
	}
	if len(list) > len(paths) {
		paths = append(paths, "…")
	}
	return wording.Count(len(list), "file") + ": " + strings.Join(paths, ", ")
}
