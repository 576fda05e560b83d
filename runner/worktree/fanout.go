package worktree

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// fanOut runs the steps of a recursive walk on spare cores, and in line when there is none.
// A pool that blocks would deadlock, since steps wait for the steps that they start.
type fanOut struct {
	running sync.WaitGroup
	failure atomic.Pointer[error]
}

// helpers counts the goroutines of all walks.
var helpers atomic.Int32

func (w *fanOut) do(step func() error) {
	run := func() {
		if err := step(); err != nil {
			w.failure.CompareAndSwap(nil, &err)
		}
	}
	if int(helpers.Add(1)) > runtime.NumCPU() {
		helpers.Add(-1)
		run()
		return
	}
	w.running.Go(func() {
		defer helpers.Add(-1)
		run()
	})
}

// wait returns the first failure.
func (w *fanOut) wait() error {
	w.running.Wait()
	if err := w.failure.Load(); err != nil {
		return *err
	}
	return nil
}
