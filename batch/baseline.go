package batch

import (
	"fmt"
	"reflect"

	"omk-ci/batch/stats"
	"omk-ci/evidence/record"
)

// loadBaseline returns nil for no path.
func loadBaseline(path string) (*record.Batch, error) {
	if path == "" {
		return nil, nil
	}
	baseline, err := readResults(resultsFile(path))
	switch {
	case err != nil:
		return nil, fmt.Errorf("--baseline: %w", err)
	case baseline.Shard.Of > 1:
		return nil, fmt.Errorf("--baseline: %s is only shard %s: give the results of `omk-ci batch merge`", path, baseline.Shard)
	case !baseline.Complete():
		return nil, fmt.Errorf("--baseline: %s is an unfinished batch: give one that ran all its trials", path)
	}
	return baseline, nil
}

// attachBaseline copies the baseline's counts into b, which from then on needs no other file.
// Variants pair by name, or with each other where both sides have only one.
func attachBaseline(b, baseline *record.Batch) {
	if baseline == nil {
		return
	}
	earlier := casesByName(baseline)
	for _, variant := range b.Variants {
		name := variant.Name
		if len(b.Variants) == 1 && len(baseline.Variants) == 1 {
			name = baseline.Variants[0].Name
		}
		variant.Baseline = &record.Comparison{} // marks that there is one, even if it shares no case
		for _, c := range variant.Cases {
			if c.Baseline = nil; earlier[cellName{name, c.ID}] != nil {
				c.Baseline = &earlier[cellName{name, c.ID}].Tally
			}
		}
	}
}

// haveSameBaseline takes two shards of one suite.
func haveSameBaseline(a, b *record.Batch) bool {
	others := casesByName(b)
	for name, c := range casesByName(a) {
		if !reflect.DeepEqual(c.Baseline, others[name].Baseline) {
			return false
		}
	}
	return true
}

// compare pairs each case with its counterpart, which is nil where the other side lacks it.
func compare(cases []*record.Case, counterpart func(i int) *record.Tally) *record.Comparison {
	result := &record.Comparison{Verdict: record.Inconclusive}
	var differences []float64
	var sum float64
	for i, c := range cases {
		other := counterpart(i)
		if other == nil || other.Judged() == 0 || c.Judged() == 0 {
			continue
		}
		difference := countOf(c.Tally).Rate() - countOf(*other).Rate()
		if differences, sum = append(differences, difference), sum+difference; difference > 0 {
			result.Improved++
		} else if difference < 0 {
			result.Regressed++
		}
	}
	result.Cases, result.PValue = len(differences), stats.SignFlip(differences)
	result.Difference = sum / float64(max(result.Cases, 1))
	switch {
	case result.PValue > stats.Alpha:
	case sum > 0:
		result.Verdict = record.Better
	default:
		result.Verdict = record.Worse
	}
	return result
}
