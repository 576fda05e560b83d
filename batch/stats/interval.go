// Package stats turns counts of passes and failures into figures that stay honest with few cases.
//
// Trials of one case are alike, so the case is the unit of every figure that covers several.
// Nothing here is random: the same counts in the same order give the same figures.
package stats

import "math"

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

// Clustered is the interval of Mean: Agresti and Coull's, with each case's rate as one observation.
//
// It adds about two cases that always pass and two that always fail. Without them, a few cases that
// happen to agree would have no spread, and so an interval of no width.
func Clustered(cases []Count) [2]float64 {
	if len(cases) == 0 {
		return [2]float64{0, 1}
	}
	n, sum, squares := float64(len(cases))+z*z, z*z/2, z*z/2
	for _, c := range cases {
		sum, squares = sum+c.Rate(), squares+c.Rate()*c.Rate()
	}
	centre := sum / n
	margin := z * math.Sqrt((squares/n-centre*centre)/n)
	return [2]float64{max(centre-margin, 0), min(centre+margin, 1)}
}
