package batch

import (
	"math"

	"omk-ci/batch/stats"
	"omk-ci/evidence/record"
)

// summarize works out every figure of the batch from its trials.
func summarize(b *record.Batch) {
	for i, variant := range b.Variants {
		for j, c := range variant.Cases {
			c.Tally = tallyOf(c.Trials)
			for number := 1; number <= b.Trials; number++ {
				if _, ended := findTrial(c, number); !ended && owns(b, j*len(b.Variants)+i, number) {
					c.Pending++
				}
			}
			c.Interval = stats.Wilson(countOf(c.Tally))
		}
		summarizeRates(variant)
		summarizeSpending(variant)
		if variant.Baseline != nil {
			variant.Baseline = compare(variant.Cases, func(j int) *record.Tally { return variant.Cases[j].Baseline })
		}
		if first := b.Variants[0].Cases; i > 0 {
			variant.VersusFirst = compare(variant.Cases, func(j int) *record.Tally { return &first[j].Tally })
		}
	}
}

func tallyOf(trials []record.Trial) (tally record.Tally) {
	for _, trial := range trials {
		switch trial.Verdict {
		case record.VerdictPass:
			tally.Passed++
		case record.VerdictFail:
			tally.Failed++
		default:
			tally.Errors++
		}
	}
	return tally
}

func countOf(tally record.Tally) stats.Count {
	return stats.Count{Passed: tally.Passed, Failed: tally.Failed}
}

func summarizeRates(v *record.Variant) {
	v.Tally, v.Flaky, v.PassRate = record.Tally{}, []string{}, nil
	var counts []stats.Count
	for _, c := range v.Cases {
		if v.Tally = v.Plus(c.Tally); c.Judged() > 0 {
			counts = append(counts, countOf(c.Tally))
		}
		if c.Passed > 0 && c.Failed > 0 {
			v.Flaky = append(v.Flaky, c.ID)
		}
	}
	if len(counts) > 0 {
		v.PassRate = new(stats.Mean(counts))
	}
	v.Interval, v.PassAtK, v.PassAllK = stats.Clustered(counts), stats.PassAtK(counts), stats.PassAllK(counts)
}

func summarizeSpending(v *record.Variant) {
	v.Spent, v.PerPass = record.Spending{}, nil
	for _, c := range v.Cases {
		for _, trial := range c.Trials {
			v.Spent.Seconds += trial.Spent.Seconds
			v.Spent.Tokens += trial.Spent.Tokens
			v.Spent.USD += trial.Spent.USD
		}
	}
	v.Spent.Seconds = math.Round(v.Spent.Seconds*1000) / 1000
	if passes := float64(v.Passed); passes > 0 {
		v.PerPass = &record.Spending{Seconds: v.Spent.Seconds / passes, Tokens: v.Spent.Tokens / int64(v.Passed), USD: v.Spent.USD / passes}
	}
}
