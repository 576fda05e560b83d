package stats

// PassAtK gives, for each k, the unbiased estimate that at least one of k trials of a case passes.
func PassAtK(cases []Count) map[int]float64 {
	chances := allOfK(cases, func(c Count) int { return c.Failed })
	for k, allFail := range chances {
		chances[k] = 1 - allFail
	}
	return chances
}

// PassAllK gives, for each k, the unbiased estimate that all of k trials of a case pass.
func PassAllK(cases []Count) map[int]float64 {
	return allOfK(cases, func(c Count) int { return c.Passed })
}

// allOfK is the mean of C(alike, k) / C(trials, k) over the cases that have k trials.
func allOfK(cases []Count, alike func(Count) int) map[int]float64 {
	sums, counted := map[int]float64{}, map[int]int{}
	for _, c := range cases {
		chance := 1.0
		for drawn := range c.Trials() {
			chance *= float64(max(alike(c)-drawn, 0)) / float64(c.Trials()-drawn)
			sums[drawn+1] += chance
			counted[drawn+1]++
		}
	}
	for k := range sums {
		sums[k] /= float64(counted[k])
	}
	return sums
}
