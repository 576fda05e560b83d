package stats

import "math"

// steps is how finely differences are told apart, as parts of the largest. Rounding ignores
// the sign, so the test stays exact.
const steps = 60

// SignFlip is the two-sided p-value of the exact paired permutation test: the chance of a sum this far
// from zero if each case's difference were as likely to have the other sign.
// It cannot reach Alpha with fewer than six cases that differ.
func SignFlip(differences []float64) float64 {
	var largest float64
	for _, difference := range differences {
		largest = max(largest, math.Abs(difference))
	}
	var weights []int
	var gains, losses int
	for _, difference := range differences {
		if difference == 0 {
			continue
		}
		weight := int(math.Ceil(steps*math.Abs(difference)/largest - 1e-9))
		if weights = append(weights, weight); difference > 0 {
			gains += weight
		} else {
			losses += weight
		}
	}
	return min(2*atMost(weights, min(gains, losses)), 1)
}

// atMost is the chance that the weights, each kept on the toss of a coin, add up to no more than limit.
func atMost(weights []int, limit int) (total float64) {
	chances := make([]float64, limit+1)
	chances[0] = 1
	for _, weight := range weights {
		for sum := limit; sum >= 0; sum-- {
			if sum >= weight {
				chances[sum] += chances[sum-weight]
			}
			chances[sum] /= 2
		}
	}
	for _, chance := range chances {
		total += chance
	}
	return total
}
