// Package stats turns counts of passes and failures into figures that stay honest with few cases.
//
// Trials of one case are alike, so the case is the unit of every figure that covers several.
// Nothing here is random: the same counts in the same order give the same figures.
package stats

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// Alpha is how often an interval may miss, and how often a comparison may raise a false alarm.
const Alpha = 0.05

// z is the normal quantile at 1 - Alpha/2.
const z = 1.959963984540054

// Count is the judged trials of one case.
type Count struct{ Passed, Failed int }

// Trials is their number.
func (c Count) Trials() int { return c.Passed + c.Failed }

// Rate is the share that passed. There must be a trial.
func (c Count) Rate() float64 { return float64(c.Passed) / float64(c.Trials()) }

// Wilson is the score interval of one case's rate. With no trial it is all of 0 to 1.
func Wilson(c Count) [2]float64 {
	lower := func(passed, failed float64) float64 {
		if passed == 0 {
			return 0
		}
		n := passed + failed
		return (passed + z*z/2 - z*math.Sqrt(passed*failed/n+z*z/4)) / (n + z*z)
	}
	passed, failed := float64(c.Passed), float64(c.Failed)
	return [2]float64{lower(passed, failed), 1 - lower(failed, passed)}
}

// Mean is the mean of the cases' rates. There must be a case, and each must have a trial.
func Mean(cases []Count) float64 {
	var sum float64
	for _, c := range cases {
		sum += c.Rate()
	}
	return sum / float64(len(cases))
}

// Clustered is the interval of Mean, with each case's rate as one observation. Where every case always
// passes or always fails, it is Clopper and Pearson's exact interval over the cases.
func Clustered(cases []Count) [2]float64 {
	passed := lowerBound(cases, func(c Count) int { return c.Passed })
	return [2]float64{passed, 1 - lowerBound(cases, func(c Count) int { return c.Failed })}
}

// lowerBound adds one case that has none of the outcome: without it, a few cases that happen to agree
// would give an interval of no width. The mean of these rates under uniformly random weights is close
// to the beta distribution of the same mean and variance, whose quantile is the bound.
func lowerBound(cases []Count, outcome func(Count) int) float64 {
	var sum, squares float64
	for _, c := range cases {
		rate := float64(outcome(c)) / float64(c.Trials())
		sum, squares = sum+rate, squares+rate*rate
	}
	if sum == 0 {
		return 0
	}
	n := float64(len(cases) + 1)
	mean := sum / n
	variance := (squares/n - mean*mean) / (n + 1)
	size := mean*(1-mean)/variance - 1
	return mathext.InvRegIncBeta(mean*size, (1-mean)*size, Alpha/2)
}
