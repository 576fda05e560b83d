package wording

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"omk-ci/evidence/plain"
	"omk-ci/evidence/record"
)

// fewestToTell is the number of cases that must differ before the paired test can give a verdict.
const fewestToTell = 6

// BatchVerdict is the word that a batch's report leads with.
func BatchVerdict(b *record.Batch) string { return strings.ToUpper(Short(string(b.Verdict))) }

// BatchName is what the batch is called, with its shard.
func BatchName(b *record.Batch) string {
	if b.Shard.Of > 0 {
		return Short(b.Name) + " (shard " + b.Shard.String() + ")"
	}
	return Short(b.Name)
}

// BatchCause is why the batch is red, or empty.
func BatchCause(b *record.Batch) string {
	return Reason(&record.Failure{Class: b.Class, Cause: b.Cause})
}

// Trials says how trials ended, such as "7 of 10 trials passed, 2 failed, 1 error".
func Trials(t record.Tally) string {
	if t.Total() == 0 {
		return "no trial ran"
	}
	parts := []string{Number(int64(t.Passed)) + " of " + Count(t.Total(), "trial") + " passed"}
	if t.Failed > 0 {
		parts = append(parts, Number(int64(t.Failed))+" failed")
	}
	if t.Errors > 0 {
		parts = append(parts, Count(t.Errors, "error"))
	}
	if t.Pending > 0 {
		parts = append(parts, Number(int64(t.Pending))+" not run")
	}
	return strings.Join(parts, ", ")
}

// Trial is how one trial ended, on one line.
func Trial(t record.Trial) string {
	ending := Short(string(t.Verdict))
	if t.Cause != "" {
		ending = Reason(&record.Failure{Class: t.Class, Cause: t.Cause})
	}
	return fmt.Sprintf("trial %d: %s", t.Number, ending)
}

// CaseStatus sums a case up in a word that ToneOf knows.
func CaseStatus(c *record.Case) string {
	switch {
	case c.Failed > 0:
		return "failed"
	case c.Errors > 0:
		return "error"
	case c.Pending > 0 || c.Passed == 0:
		return "pending"
	}
	return "passed"
}

// FirstProblem is the first trial of the case that failed, or else the first error. It is empty if there is none.
func FirstProblem(c *record.Case) string {
	for _, verdict := range []record.Verdict{record.VerdictFail, record.VerdictError} {
		if at := slices.IndexFunc(c.Trials, func(t record.Trial) bool { return t.Verdict == verdict }); at >= 0 {
			return Trial(c.Trials[at])
		}
	}
	return ""
}

// WorstFirst lists the cases that have trials here, those that passed least often first.
func WorstFirst(v *record.Variant) []*record.Case {
	cases := slices.DeleteFunc(slices.Clone(v.Cases), func(c *record.Case) bool { return c.Total() == 0 })
	slices.SortStableFunc(cases, func(a, b *record.Case) int { return cmp.Compare(a.Passed*b.Total(), b.Passed*a.Total()) })
	return cases
}

// Percent never rounds a rate to none or all.
func Percent(rate float64) string {
	if rate > 0 && rate < 1 {
		rate = min(max(rate, 0.001), 0.999)
	}
	return strings.TrimSuffix(fmt.Sprintf("%.1f", 100*rate), ".0") + "%"
}

// Interval is a 95% interval.
func Interval(bounds [2]float64) string { return Percent(bounds[0]) + " to " + Percent(bounds[1]) }

// PassRate is a variant's rate.
func PassRate(v *record.Variant) string {
	if v.PassRate == nil {
		return "unknown"
	}
	return Percent(*v.PassRate)
}

// Score is the passes over the judged trials, and empty for nil.
func Score(t *record.Tally) string {
	if t == nil {
		return ""
	}
	return fmt.Sprintf("%d/%d", t.Passed, t.Judged())
}

// PassK gives pass@k and pass^k at the largest k, and is empty where that is 1.
func PassK(v *record.Variant) string {
	k := len(v.PassAtK)
	if k < 2 {
		return ""
	}
	return fmt.Sprintf("pass@%d %s, pass^%[1]d %[3]s", k, Percent(v.PassAtK[k]), Percent(v.PassAllK[k]))
}

// Spending is time, tokens and dollars, and empty for nil.
func Spending(s *record.Spending) string {
	if s == nil {
		return ""
	}
	text := Seconds(s.Seconds)
	if s.Tokens > 0 {
		text += ", " + Count(int(s.Tokens), "token")
	}
	if s.USD > 0 {
		text += ", " + dollars(s.USD)
	}
	return text
}

// Comparison is a verdict with its grounds, and empty for nil.
func Comparison(c *record.Comparison) string {
	if c == nil {
		return ""
	}
	verdict := Short(string(c.Verdict))
	if c.Cases == 0 {
		return verdict + ": no case was judged on both sides"
	}
	grounds := fmt.Sprintf("%s: %+.1f points on %s (%d up, %d down, p = %.2g)",
		verdict, 100*c.Difference, Count(c.Cases, "case"), c.Improved, c.Regressed, c.PValue)
	if c.Cases < fewestToTell {
		grounds += fmt.Sprintf("; it takes %d cases to tell", fewestToTell)
	}
	return grounds
}

// Requirement is what the batch had to reach.
func Requirement(b *record.Batch) string {
	if b.Require.PassRate == nil {
		return "every trial passes"
	}
	return "a pass rate of " + Percent(*b.Require.PassRate)
}

// Finding is one labelled figure of a variant.
type Finding struct{ Label, Text string }

// VariantFindings lists what every report says of a variant beside its rate.
func VariantFindings(b *record.Batch, v *record.Variant) []Finding {
	return slices.DeleteFunc([]Finding{
		{"trials", Trials(v.Tally)},
		{"repeated", PassK(v)},
		{"flaky", plain.List(v.Flaky, 10, Short)},
		{"per pass", Spending(v.PerPass)},
		{"baseline", Comparison(v.Baseline)},
		{"versus " + Short(b.Variants[0].Name), Comparison(v.VersusFirst)},
	}, func(f Finding) bool { return f.Text == "" })
}

// BatchNotices lists what every report shows right under the verdict.
func BatchNotices(b *record.Batch) (notices []Notice) {
	if b.Shard.Of > 0 {
		notices = append(notices, Notice{Label: "one shard", Text: "these figures are partial, and the merged shards decide"})
	}
	notices = append(notices, conditions(b.Scripted, b.Sandboxed)...)
	var unjudged, edited []string
	for _, variant := range b.Variants {
		for _, c := range variant.Cases {
			if c.Errors > 0 && c.Judged() == 0 {
				unjudged = append(unjudged, c.ID)
			}
			if slices.ContainsFunc(c.Trials, func(t record.Trial) bool { return t.EditedTests }) {
				edited = append(edited, c.ID)
			}
		}
	}
	for _, notice := range []Notice{
		{Label: "only errors", Text: "left out of a rate", Items: unjudged},
		{Label: "edited tests", Text: "in trials of", Items: edited},
	} {
		if slices.Sort(notice.Items); len(notice.Items) > 0 {
			notice.Items = slices.Compact(notice.Items)
			notices = append(notices, notice)
		}
	}
	return notices
}
