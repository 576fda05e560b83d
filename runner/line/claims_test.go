package line

import (
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"
)

func TestClaimsNeverOverlapAndAllGetTheirTurn(t *testing.T) {
	wishes := rapid.SliceOfN(rapid.SliceOfNDistinct(rapid.SampledFrom([]string{"a", "b", "c", "d"}), 0, 4, rapid.ID), 1, 12)
	for seed := range 200 {
		// The bubble fails the test if its goroutines deadlock.
		synctest.Test(t, func(t *testing.T) {
			var (
				claims Claims
				inUse  sync.Map
				tasks  sync.WaitGroup
			)
			for _, paths := range wishes.Example(seed) {
				tasks.Go(func() {
					defer claims.Hold(paths)()
					if slices.ContainsFunc(paths, func(path string) bool { _, taken := inUse.Swap(path, true); return taken }) {
						t.Errorf("seed %d: two tasks hold one of %v", seed, paths)
					}
					time.Sleep(time.Second)
					for _, path := range paths {
						inUse.Delete(path)
					}
				})
			}
			tasks.Wait()
		})
	}
}
