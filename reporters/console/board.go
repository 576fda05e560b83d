package console

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"omk-ci/evidence/record"
	"omk-ci/reporters/wording"
)

// board is what the live view shows: a row for all that is running, and the totals.
type board struct {
	started time.Time
	rows    []row
	tasks   int
	ended   map[string]bool
	tokens  int64
}

type row struct {
	id      string // empty for the final check
	state   string
	title   string
	attempt int
	since   time.Time
	tokens  int64
}

func (b *board) update(e record.Event, r *record.Record) {
	if b.ended == nil {
		b.started, b.ended = e.Time, map[string]bool{}
	}
	b.tasks, b.tokens = len(r.Tasks), r.Usage.Total()
	task := r.Task(e.Task)
	at := slices.IndexFunc(b.rows, func(row row) bool { return row.id == e.Task })
	switch e.Type {
	case record.Planned, record.RunResumed:
		for _, task := range r.Tasks {
			if task.Status != record.StatusPending {
				b.ended[task.ID] = true
			}
		}
	case record.AttemptStarted:
		b.rows = append(b.rows, row{id: e.Task, state: "working", title: wording.Short(task.Title), attempt: e.Attempt, since: e.Time})
	case record.CheckStarted:
		b.rows = append(b.rows, row{state: "gates", since: e.Time})
	case record.Merged, record.TaskEnded:
		if !task.IsHelper() {
			b.ended[e.Task] = true
		}
	}
	if at < 0 {
		return
	}
	switch e.Type {
	case record.UsageMetered:
		b.rows[at].tokens = task.Usage.Total()
	case record.WorkerEnded:
		b.rows[at].state = "gates"
	case record.AttemptStarted, record.AttemptEnded, record.TaskEnded, record.CheckStarted, record.CheckEnded, record.RunEnded:
		b.rows = slices.Delete(b.rows, at, at+1)
	}
}

// draw never fills the last column or row: a line that wraps or scrolls away cannot be erased.
func (b *board) draw(now time.Time, width, height int, colours palette) []string {
	if b.ended == nil || height < 2 {
		return nil
	}
	shown := b.rows[:min(len(b.rows), height-2)]
	names, nameWidth := make([]string, len(shown)), 0
	for i, row := range shown {
		names[i] = wording.Line(cmp.Or(row.id, finalCheck), 28)
		nameWidth = max(nameWidth, ansi.StringWidth(names[i]))
	}
	spinner := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
	spin := string(spinner[int(max(now.Sub(b.started), 0)/frameTime)%len(spinner)])

	var lines []string
	for i, row := range shown {
		var attempt string
		if row.attempt > 1 {
			attempt = fmt.Sprintf("attempt %d", row.attempt)
		}
		lines = append(lines, wording.Join("  ", colours.paint(wording.Busy, spin+" "+pad(names[i], nameWidth)),
			fmt.Sprintf("%-7s %6s", row.state, wording.Duration(now.Sub(row.since))), attempt, tokens(row.tokens),
			colours.paint(wording.Quiet, row.title)))
	}
	lines = append(lines, wording.Join(" · ", b.progress(), wording.Duration(now.Sub(b.started)), tokens(b.tokens)))
	for i, line := range lines {
		lines[i] = ansi.Truncate(line, width-1, "…")
	}
	return lines
}

func (b *board) progress() string {
	if b.tasks == 0 {
		return ""
	}
	return fmt.Sprintf("%s %d/%d tasks · %d running", bar(len(b.ended), b.tasks), len(b.ended), b.tasks, len(b.rows))
}

func bar(done, total int) string {
	const cells = 16
	filled := min(cells*done/total, cells)
	return strings.Repeat("━", filled) + strings.Repeat("┄", cells-filled)
}

func tokens(count int64) string {
	if count == 0 {
		return ""
	}
	return wording.Count(int(count), "token")
}

func pad(text string, width int) string {
	return text + strings.Repeat(" ", max(width-ansi.StringWidth(text), 0))
}

// erase moves up over the last lines and clears them.
func erase(lines int) string {
	if lines == 0 {
		return ""
	}
	return "\r" + ansi.CursorUp(lines) + ansi.EraseScreenBelow
}
