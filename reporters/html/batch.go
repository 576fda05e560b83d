package html

import (
	"fmt"
	"io"
	"net/url"
	"path"
	"slices"

	"omk-ci/evidence/record"
	"omk-ci/reporters/wording"
)

var batchLayout = layoutOf("batch")

// WriteBatch renders the page of a batch: rates with their intervals, and a grid of cases by trials.
func WriteBatch(w io.Writer, b *record.Batch) error {
	layout, err := batchLayout()
	if err != nil {
		return err
	}
	page := batchPage{
		badge: badgeOf(string(b.Verdict)), Verdict: wording.BatchVerdict(b), Name: wording.BatchName(b),
		Tally: wording.Trials(b.Tally()), Cause: wording.BatchCause(b), Notices: wording.BatchNotices(b),
		About: given(fact{Label: "required", Value: wording.Requirement(b)}, fact{Label: "omk-ci", Value: wording.Short(b.Version)}),
	}
	for _, variant := range b.Variants {
		page.Variants = append(page.Variants, newVariantPart(b, variant))
	}
	return layout.render(w, page.Verdict+" · "+page.Name+" · omk-ci", page)
}

// batchPage is what assets/batch.html shows.
type batchPage struct {
	badge
	Verdict, Name, Tally, Cause string
	About                       []fact
	Notices                     []wording.Notice
	Variants                    []variantPart
}

type variantPart struct {
	Name, Rate  string
	Plot        plot
	Findings    []wording.Finding
	HasBaseline bool
	Ks          []kRow
	Cases       []caseRow
}

type kRow struct {
	K        int
	Any, All string
}

type caseRow struct {
	badge
	ID, Score, Baseline, Problem string
	Plot                         plot
	Trials                       []trialCell
}

type trialCell struct {
	badge
	Title, Link string
}

// plot is a rate with its interval. Places are percentages of the axis, and empty where there is nothing to mark.
type plot struct{ Interval, From, To, At, Required string }

func newPlot(interval [2]float64, rate, required *float64) plot {
	place := func(rate *float64) string {
		if rate == nil {
			return ""
		}
		return fmt.Sprintf("%.1f%%", 100**rate)
	}
	return plot{wording.Interval(interval), place(&interval[0]), place(&interval[1]), place(rate), place(required)}
}

func newVariantPart(b *record.Batch, v *record.Variant) variantPart {
	part := variantPart{
		Name: wording.Short(v.Name), Rate: wording.PassRate(v), Plot: newPlot(v.Interval, v.PassRate, b.Require.PassRate),
		Findings: wording.VariantFindings(b, v), HasBaseline: v.Baseline != nil,
	}
	for k := 1; k <= len(v.PassAtK); k++ {
		if k <= 5 || k == len(v.PassAtK) || slices.Contains([]int{10, 20, 50, 100}, k) {
			part.Ks = append(part.Ks, kRow{k, wording.Percent(v.PassAtK[k]), wording.Percent(v.PassAllK[k])})
		}
	}
	for _, c := range wording.WorstFirst(v) {
		part.Cases = append(part.Cases, newCaseRow(c))
	}
	return part
}

func newCaseRow(c *record.Case) caseRow {
	var rate *float64
	if c.Judged() > 0 {
		rate = new(float64(c.Passed) / float64(c.Judged()))
	}
	row := caseRow{
		badge: badgeOf(wording.CaseStatus(c)), ID: wording.Short(c.ID), Score: wording.Score(&c.Tally),
		Baseline: wording.Score(c.Baseline), Problem: wording.Short(wording.FirstProblem(c)), Plot: newPlot(c.Interval, rate, nil),
	}
	for _, trial := range c.Trials {
		cell := trialCell{badge: badgeOf(string(trial.Verdict)), Title: wording.Trial(trial) + " · " + wording.Spending(&trial.Spent)}
		if trial.Dir != "" { // the leading dot keeps a folder's name from being read as a host or a scheme
			cell.Link = "./" + (&url.URL{Path: path.Join(trial.Dir, record.HTMLFile)}).EscapedPath()
		}
		row.Trials = append(row.Trials, cell)
	}
	return row
}
