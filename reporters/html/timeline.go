package html

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"omk-ci/evidence/record"
	"omk-ci/reporters/wording"
)

const (
	laneHeight  = 30
	axisHeight  = 22
	checkAnchor = "final-check"
	// minLabelled is the share of the width below which a bar has no room for its name.
	minLabelled = 0.025
)

// timeline has a lane for each worker that was busy at once, so its height follows the jobs and not the tasks.
// Widths are percentages, so it fits any window while its text keeps its size.
type timeline struct {
	Height int
	Ticks  []tick
	Bars   []bar
}

type tick struct{ X, Label string }

type bar struct {
	X, Width, Working string // Working is the worker's part of the bar; gates take the rest
	Y                 int
	Tone              wording.Tone
	Label, Tip        string
	Anchor            string
}

// span is an attempt or a round of the final check.
type span struct {
	name, anchor, outcome string
	start, worked, end    time.Time
}

func newTimeline(r *record.Record, anchors map[string]string) *timeline {
	spans, total := spansOf(r, anchors), r.Updated.Sub(r.Started)
	if len(spans) == 0 || total <= 0 {
		return nil
	}
	chart := &timeline{Ticks: ticks(total)}
	var busyUntil []time.Time
	for _, s := range spans {
		took := s.end.Sub(s.start)
		lane := slices.IndexFunc(busyUntil, func(end time.Time) bool { return !end.After(s.start) })
		if lane < 0 {
			lane, busyUntil = len(busyUntil), append(busyUntil, time.Time{})
		}
		busyUntil[lane] = s.end

		width := share(took, total)
		b := bar{
			X: percent(share(s.start.Sub(r.Started), total)), Width: percent(max(width, 0.001)), Working: "100%",
			Y: axisHeight + lane*laneHeight, Tone: wording.ToneOf(s.outcome), Anchor: s.anchor,
			Tip: fmt.Sprintf("%s: %s, %s", s.name, s.outcome, wording.Duration(took)),
		}
		if !s.worked.IsZero() {
			b.Working = percent(share(s.worked.Sub(s.start), took))
		}
		if width >= minLabelled {
			b.Label = b.Tone.Symbol() + " " + s.name
		}
		chart.Bars = append(chart.Bars, b)
	}
	chart.Height = axisHeight + len(busyUntil)*laneHeight
	return chart
}

func spansOf(r *record.Record, anchors map[string]string) []span {
	var spans []span
	// What a kill cut short ends where it was last heard of; only the newest can still be going.
	add := func(name, anchor string, worked time.Time, j *record.Judgement, newest bool) {
		end := j.Ended
		if end.IsZero() && newest {
			end = r.Updated
		}
		spans = append(spans, span{name, anchor, outcome(r, j, newest), j.Started, worked, cmp.Or(end, worked, j.Started)})
	}
	for _, task := range slices.Concat(r.Tasks, r.Helpers) {
		for _, attempt := range task.Attempts {
			name := wording.Short(task.ID)
			if attempt.Number > 1 {
				name += fmt.Sprintf(" (%d)", attempt.Number)
			}
			add(name, anchors[task.ID], attempt.WorkerEnded, &attempt.Judgement, attempt == task.LastAttempt())
		}
	}
	for _, check := range r.Checks {
		add("final check", checkAnchor, check.Started, &check.Judgement, check == r.FinalCheck())
	}
	slices.SortStableFunc(spans, func(a, b span) int { return a.start.Compare(b.start) })
	return spans
}

// ticks marks round times, few enough for a phone.
func ticks(total time.Duration) []tick {
	const most = 6
	step := total / most
	for _, ms := range []time.Duration{10, 20, 50, 100, 200, 500, 1e3, 2e3, 5e3, 1e4, 15e3, 3e4, 6e4, 12e4, 3e5, 6e5, 12e5, 18e5, 36e5} {
		if ms*time.Millisecond >= step {
			step = ms * time.Millisecond
			break
		}
	}
	marks := []tick{{"0", "0"}}
	for i := time.Duration(1); i <= most && share(i*step, total) < 0.9; i++ {
		marks = append(marks, tick{percent(share(i*step, total)), wording.Duration(i * step)})
	}
	return marks
}

func share(part, whole time.Duration) float64 { return float64(part) / float64(max(whole, 1)) }

func percent(share float64) string { return fmt.Sprintf("%.2f%%", 100*min(max(share, 0), 1)) }
