package console

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"omk-ci/evidence/record"
	"omk-ci/reporters/wording"
)

// maxCases keeps the summary of a big batch on a screen or two. The cases that did worst come first.
const maxCases = 30

// BatchProgress shows a bar with the time left on a terminal, and a line for each trial in a log.
type BatchProgress struct {
	*Progress
	started     time.Time
	todo, ended int
}

// NewBatch starts showing the progress of a batch.
func NewBatch(stderr *os.File) *BatchProgress {
	p := &BatchProgress{Progress: New(stderr)}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.view = p.draw
	return p
}

// Began says that todo trials of the batch in dir are about to run.
func (p *BatchProgress) Began(b *record.Batch, dir string, todo int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.started, p.todo = time.Now(), todo
	line := fmt.Sprintf("batch %s: %s to run in %s", wording.BatchName(b), wording.Count(todo, "trial"), summary{dir: dir}.path(""))
	if kept := b.Tally().Judged(); kept > 0 {
		line += fmt.Sprintf(", %d kept from before", kept)
	}
	p.enqueue(entry{line: line})
}

// Ended takes a trial's result. A terminal keeps a line only of one that did not pass.
func (p *BatchProgress) Ended(variant, caseID string, trial record.Trial) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.ended++
	tone := wording.ToneOf(trial.Verdict)
	line := fmt.Sprintf("%s %s/%s %s", p.colours.paint(tone, tone.Symbol()), wording.Short(variant), wording.Short(caseID), wording.Trial(trial))
	if p.window == nil {
		p.enqueue(entry{line: fmt.Sprintf("%s [%s]", line, p.status(time.Now()))})
	} else if tone != wording.Good {
		p.enqueue(entry{line: line})
	}
}

func (p *BatchProgress) status(now time.Time) string {
	status := fmt.Sprintf("%d/%d trials", p.ended, p.todo)
	if p.ended > 0 && p.ended < p.todo {
		left := now.Sub(p.started) / time.Duration(p.ended) * time.Duration(p.todo-p.ended)
		status += ", about " + wording.Duration(max(left, time.Second)) + " left"
	}
	return status
}

func (p *BatchProgress) draw(now time.Time, width, _ int, _ palette) []string {
	if p.todo == 0 {
		return nil
	}
	return []string{ansi.Truncate(bar(p.ended, p.todo)+" "+p.status(now), width-1, "…")}
}

// BatchSummary prints how a batch ended. dir is its folder, or empty. The last line of a red batch gives the cause.
func BatchSummary(w io.Writer, b *record.Batch, dir string) {
	SurviveClosedPipes()
	colours := paletteOf(w)
	word := colours.paint(wording.ToneOf(b.Verdict), wording.BatchVerdict(b))
	var text strings.Builder
	fmt.Fprintf(&text, "%s %s: %s\n", word, wording.BatchName(b), wording.Trials(b.Tally()))
	for _, notice := range wording.BatchNotices(b) {
		fmt.Fprintln(&text, colours.paint(wording.Warn, notice.String()))
	}
	for _, v := range b.Variants {
		fmt.Fprintf(&text, "\nvariant %s: pass rate %s (95%% interval %s)\n", wording.Short(v.Name), wording.PassRate(v), wording.Interval(v.Interval))
		for _, finding := range wording.VariantFindings(b, v) {
			fmt.Fprintf(&text, "  %s %s\n", pad(finding.Label+":", 9), finding.Text)
		}
		text.WriteString(caseTable(v, colours))
	}
	if dir != "" {
		folder := summary{dir: dir}
		fmt.Fprintf(&text, "\nresults: %s\nreport:  %s\n", folder.path(record.ResultsFile), folder.path(record.BatchHTMLFile))
		if !b.Complete() {
			fmt.Fprintf(&text, "resume:  run the same command with --out %s\n", folder.path(""))
		}
	}
	if b.Cause != "" {
		fmt.Fprintf(&text, "\n%s %s\n", word, wording.BatchCause(b))
	}
	_, _ = io.WriteString(w, text.String()) // nobody has to be reading
}

func caseTable(v *record.Variant, colours palette) string {
	cases := wording.WorstFirst(v)
	shown, idWidth, scoreWidth := cases[:min(len(cases), maxCases)], 0, 0
	for _, c := range shown {
		idWidth, scoreWidth = max(idWidth, ansi.StringWidth(wording.Short(c.ID))), max(scoreWidth, len(wording.Score(&c.Tally)))
	}
	var text strings.Builder
	for _, c := range shown {
		tone := wording.ToneOf(wording.CaseStatus(c))
		row := fmt.Sprintf("  %s %s  %s  %s", colours.paint(tone, tone.Symbol()), pad(wording.Short(c.ID), idWidth),
			pad(wording.Score(&c.Tally), scoreWidth), wording.Short(wording.FirstProblem(c)))
		text.WriteString(strings.TrimRight(row, " ") + "\n")
	}
	if more := len(cases) - maxCases; more > 0 {
		fmt.Fprintf(&text, "  and %s in the report\n", wording.Count(more, "more case"))
	}
	return text.String()
}
