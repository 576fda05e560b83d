package stats_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/combin"
	"gonum.org/v1/gonum/stat/distuv"
	"pgregory.net/rapid"

	"omk-ci/batch/stats"
)

func near(a, b float64) bool { return math.Abs(a-b) < 1e-9 }

// Wilson's bounds are the rates at which the score test is just significant.
func TestWilsonInvertsTheScoreTest(t *testing.T) {
	z := distuv.UnitNormal.Quantile(1 - stats.Alpha/2)
	rapid.Check(t, func(t *rapid.T) {
		c := stats.Count{Passed: rapid.IntRange(1, 500).Draw(t, "passed"), Failed: rapid.IntRange(1, 500).Draw(t, "failed")}
		for _, bound := range stats.Wilson(c) {
			if score := math.Abs(c.Rate()-bound) / math.Sqrt(bound*(1-bound)/float64(c.Trials())); !near(score, z) {
				t.Fatalf("the score at %v is %v", bound, score)
			}
		}
	})
	if none, all := stats.Wilson(stats.Count{}), stats.Wilson(stats.Count{Passed: 5}); none != [2]float64{0, 1} || all[1] != 1 {
		t.Errorf("no trial gives %v, and five passes %v", none, all)
	}
}

func TestPassKIsTheBinomialEstimator(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := stats.Count{Passed: rapid.IntRange(0, 15).Draw(t, "passed"), Failed: rapid.IntRange(1, 15).Draw(t, "failed")}
		share := func(alike, k int) float64 {
			if alike < k {
				return 0
			}
			return float64(combin.Binomial(alike, k)) / float64(combin.Binomial(c.Trials(), k))
		}
		anyOf, allOf := stats.PassAtK([]stats.Count{c}), stats.PassAllK([]stats.Count{c})
		for k := 1; k <= c.Trials(); k++ {
			if !near(anyOf[k], 1-share(c.Failed, k)) || !near(allOf[k], share(c.Passed, k)) {
				t.Fatalf("k = %d: %v and %v", k, anyOf[k], allOf[k])
			}
		}
	})
	if got := stats.PassAtK([]stats.Count{{Passed: 2}, {Failed: 1}}); got[1] != 0.5 || got[2] != 1 || len(got) != 2 {
		t.Errorf("a case with too few trials is not left out: %v", got)
	}
}

func TestSignFlipEqualsTryingEverySign(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		fifths := rapid.SliceOfN(rapid.IntRange(-5, 5), 0, 10).Draw(t, "fifths")
		sum := func(flips int) (total float64) {
			for i, fifth := range fifths {
				total += float64(fifth * (1 - 2*(flips>>i&1)))
			}
			return math.Abs(total)
		}
		var extreme float64
		for flips := range 1 << len(fifths) {
			if sum(flips) >= sum(0) {
				extreme++
			}
		}
		var differences []float64
		for _, fifth := range fifths {
			differences = append(differences, float64(fifth)/5)
		}
		if got, want := stats.SignFlip(differences), extreme/float64(int(1)<<len(fifths)); !near(got, want) {
			t.Fatalf("p = %v, want %v", got, want)
		}
	})
}

func TestMoreTrialsOfTheSameCasesBuyNoFalseCertainty(t *testing.T) {
	split := func(trials int) []stats.Count {
		return slices.Repeat([]stats.Count{{Passed: trials}, {Failed: trials}}, 5)
	}
	if one, many := stats.Clustered(split(1)), stats.Clustered(split(100)); one != many || many[1]-many[0] < 0.5 {
		t.Errorf("one trial gives %v, and a hundred %v", one, many)
	}
}

func TestClusteredHoldsTheMeanAtAnySize(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		trials := rapid.IntRange(1, 1000).Draw(t, "trials")
		var cases []stats.Count
		for _, passed := range rapid.SliceOfN(rapid.IntRange(0, trials), 1, 4).Draw(t, "passed") {
			cases = append(cases, stats.Count{Passed: passed, Failed: trials - passed})
		}
		cases = slices.Repeat(cases, rapid.SampledFrom([]int{1, 10, 10_000}).Draw(t, "copies"))
		if got, mean := stats.Clustered(cases), stats.Mean(cases); !(0 <= got[0] && got[0] <= mean && mean <= got[1] && got[1] <= 1) {
			t.Fatalf("%v does not hold %v", got, mean)
		}
	})
	// Ten passes of ten have the exact lower bound (Alpha/2)^(1/10).
	if got := stats.Clustered(slices.Repeat([]stats.Count{{Passed: 3}}, 10)); !near(got[0], math.Pow(stats.Alpha/2, 0.1)) {
		t.Errorf("got %v", got)
	}
}

// populations are how the true rates of cases are spread: alike, mixed, all or nothing, and nearly all easy.
var populations = []distuv.Beta{{Alpha: 60, Beta: 40}, {Alpha: 1, Beta: 1}, {Alpha: 0.06, Beta: 0.04}, {Alpha: 0.45, Beta: 0.05}}

func draw(random *rand.Rand, rate float64, trials int) (c stats.Count) {
	for range trials {
		if random.Float64() < rate {
			c.Passed++
		}
	}
	c.Failed = trials - c.Passed
	return c
}

func TestCoverageAndFalseAlarmsBySimulation(t *testing.T) {
	const rounds, noise = 1000, 0.014 // two standard errors of a share of so many rounds
	random := rand.New(rand.NewPCG(1, 2))
	worstCoverage, worstAlarms := 1.0, 0.0
	for _, population := range populations {
		population.Src = random
		for _, size := range [][2]int{{1, 5}, {2, 5}, {3, 10}, {5, 1}, {5, 5}, {10, 1}, {10, 5}, {30, 1}, {30, 3}} {
			var covered, alarms float64
			for range rounds {
				counts, differences := make([]stats.Count, size[0]), make([]float64, size[0])
				for i := range counts {
					rate := population.Rand()
					counts[i] = draw(random, rate, size[1])
					differences[i] = counts[i].Rate() - draw(random, rate, size[1]).Rate()
				}
				if interval := stats.Clustered(counts); interval[0] <= population.Mean() && population.Mean() <= interval[1] {
					covered++
				}
				if stats.SignFlip(differences) <= stats.Alpha {
					alarms++
				}
			}
			if covered/rounds < 1-stats.Alpha-noise || alarms/rounds > stats.Alpha+noise {
				t.Errorf("Beta(%v, %v), cases and trials %v: %v covered, %v false alarms", population.Alpha, population.Beta, size, covered, alarms)
			}
			worstCoverage, worstAlarms = min(worstCoverage, covered/rounds), max(worstAlarms, alarms/rounds)
		}
	}
	t.Logf("lowest coverage %v, most false alarms %v", worstCoverage, worstAlarms)
}

func TestARealDropIsFound(t *testing.T) {
	const rounds = 500
	random, found := rand.New(rand.NewPCG(3, 4)), 0.0
	for range rounds {
		differences := make([]float64, 20)
		for i := range differences {
			differences[i] = draw(random, 0.5, 5).Rate() - draw(random, 0.8, 5).Rate()
		}
		if stats.SignFlip(differences) <= stats.Alpha {
			found++
		}
	}
	if t.Logf("power %v", found/rounds); found/rounds < 0.9 {
		t.Fail()
	}
}
