package markdown

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"omk-ci/evidence/record"
	"omk-ci/reporters/wording"
)

// WriteBatch renders the whole summary of a batch.
func WriteBatch(w io.Writer, b *record.Batch) error {
	_, err := io.WriteString(w, batchSummary{b, math.MaxInt}.render())
	return err
}

// FitBatch is the fullest summary of at most maxBytes. The cases that did best go first.
func FitBatch(b *record.Batch, maxBytes int) string {
	for _, rows := range []int{math.MaxInt, 1000, 200, 50, 10, 0} {
		if text := (batchSummary{b, rows}).render(); len(text) <= maxBytes {
			return text
		}
	}
	if text := (batchSummary{b, 0}).verdict(); len(text) <= maxBytes {
		return text
	}
	return ""
}

type batchSummary struct {
	*record.Batch
	rows int // of each table and list
}

func (s batchSummary) render() string {
	blocks := []string{s.verdict(), fmt.Sprintf("**%s** · required: %s\n", wording.Trials(s.Tally()), wording.Requirement(s.Batch))}
	for _, variant := range s.Variants {
		blocks = append(blocks, s.figures(variant), s.cases(variant))
	}
	return wording.Join("\n", blocks...)
}

func (s batchSummary) verdict() string {
	heading := fmt.Sprintf("## %s %s: %s\n", icon(string(s.Verdict)), Prose(wording.BatchVerdict(s.Batch)), Code(wording.BatchName(s.Batch)))
	var cause string
	if s.Cause != "" {
		cause = "**Cause:** " + Code(wording.BatchCause(s.Batch)) + "\n"
	}
	return wording.Join("\n", heading, cause, noticeList(wording.BatchNotices(s.Batch), max(s.rows, 1)))
}

func (s batchSummary) figures(v *record.Variant) string {
	var text strings.Builder
	fmt.Fprintf(&text, "### %s: %s (95%% interval %s)\n\n", Code(v.Name), wording.PassRate(v), wording.Interval(v.Interval))
	for _, finding := range wording.VariantFindings(s.Batch, v) {
		fmt.Fprintf(&text, "- **%s:** %s\n", Prose(finding.Label), Code(finding.Text))
	}
	return text.String()
}

func (s batchSummary) cases(v *record.Variant) string {
	cases := wording.WorstFirst(v)
	if len(cases) == 0 || s.rows == 0 {
		return ""
	}
	withBaseline := func(cell string, cells ...string) []string {
		if v.Baseline != nil {
			return append(cells, cell)
		}
		return cells
	}
	var text strings.Builder
	text.WriteString(Header(append(withBaseline("Baseline", "Case", "Passed", "Errors", "95% interval"), "First problem")...))
	for _, c := range cases[:min(len(cases), s.rows)] {
		cells := withBaseline(wording.Score(c.Baseline),
			icon(wording.CaseStatus(c))+" "+Code(c.ID), wording.Score(&c.Tally), strconv.Itoa(c.Errors), wording.Interval(c.Interval))
		text.WriteString(Row(append(cells, Code(wording.Short(wording.FirstProblem(c))))...))
	}
	if more := len(cases) - s.rows; more > 0 {
		fmt.Fprintf(&text, "\nAnd %s in the full report.\n", wording.Count(more, "more case"))
	}
	return text.String()
}
