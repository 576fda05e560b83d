// Package markdown renders a run for summary.md, step summaries and pull requests.
//
// Text from workers, tests and specs appears only as ordinary words, in code spans or in fences.
package markdown

import (
	"io"
	"io/fs"
	"math"
	"strings"

	"omk-ci/evidence/record"
	"omk-ci/reporters/wording"
)

// detail is how much of each part a summary shows.
type detail struct {
	rows     int // of each table
	items    int // of each list
	logLines int
	graph    bool
}

var everything = detail{rows: math.MaxInt, items: math.MaxInt, logLines: 30, graph: true}

// Write renders the whole summary.
func Write(w io.Writer, r *record.Record, files fs.FS) error {
	_, err := io.WriteString(w, summary{r, files, everything}.render())
	return err
}

// Fit is the fullest summary of at most maxBytes. Tables, the graph and the log go first, and the verdict
// and the replay command last.
func Fit(r *record.Record, files fs.FS, maxBytes int) string {
	for _, level := range []detail{
		everything,
		{rows: 1000, items: 1000, logLines: 30, graph: true},
		{rows: 200, items: 200, logLines: 30},
		{rows: 50, items: 50, logLines: 20},
		{rows: 10, items: 10, logLines: 10},
		{items: 3},
	} {
		if text := (summary{r, files, level}).render(); len(text) <= maxBytes {
			return text
		}
	}
	return summary{Record: r, items: 1}.essentials(maxBytes)
}

type summary struct {
	*record.Record
	files fs.FS
	detail
}

func (s summary) render() string {
	return wording.Join("\n", s.heading(), s.cause(), s.notices(), s.evidence(), s.overview(),
		s.tasks(), s.finalCheck(), s.chart(), s.cost(), s.nextSteps(), s.replay())
}

// essentials keeps whole blocks only, for half a code span would set its text free.
func (s summary) essentials(maxBytes int) string {
	verdict := "## " + Prose(wording.Verdict(s.Record)) + "\n"
	var replay string
	if command := wording.Replay(s.Record); command != "" {
		replay = Code(command) + "\n"
	}
	var labels []string
	for _, notice := range wording.Notices(s.Record) {
		if notice.Label != "note" {
			labels = append(labels, "- **"+notice.Label+"**\n")
		}
	}
	for _, blocks := range [][]string{
		{s.heading(), s.cause(), s.notices(), replay},
		{verdict, s.cause(), strings.Join(labels, ""), replay},
		{verdict, strings.Join(labels, ""), replay},
		{verdict, replay},
		{verdict},
	} {
		if text := wording.Join("\n", blocks...); len(text) <= maxBytes {
			return text
		}
	}
	return ""
}

func icon(status string) string {
	switch wording.ToneOf(status) {
	case wording.Good:
		return "✅"
	case wording.Bad:
		return "❌"
	case wording.Warn:
		return "⚠️"
	case wording.Busy:
		return "⏳"
	default:
		return "➖"
	}
}
