package evidence

import (
	"context"
	"fmt"
	"sync"
)

// Baselines remembers which tests ran on a tree. The zero value is ready, and safe for concurrent use.
// A nil one remembers nothing.
type Baselines struct {
	entries sync.Map // baselineKey → *baseline
}

// The second run of a base tells which of its tests' names are stable.
const (
	firstRun = iota
	secondRun
)

type baselineKey struct {
	tree, gate string
	round      int
}

func (g Gate) baselineKey(side Side, round int) baselineKey {
	// Of min_tests, timeout and type, each can turn the same results into another outcome.
	gate := fmt.Sprintf("%q %d %d", append([]string{g.Type, g.Command, g.Report, g.HiddenFrom}, g.Hidden...), g.Timeout, g.minTests())
	return baselineKey{tree: side.ID, gate: gate, round: round}
}

type baseline struct {
	ready chan struct{}
	run   testRun
	err   error
}

// remember keeps the run of a changed tree, which may become a later base. A pass replaces a failure, which may have been cut short.
func (b *Baselines) remember(key baselineKey, run testRun) {
	if b != nil && key.tree != "" {
		known := &baseline{ready: make(chan struct{}), run: run}
		close(known.ready)
		if _, had := b.entries.LoadOrStore(key, known); had && run.outcome.Passed {
			b.entries.Store(key, known)
		}
	}
}

// get lets one caller compute a baseline while the others wait. An error is not shared: it may be
// only that this caller was cancelled.
func (b *Baselines) get(ctx context.Context, key baselineKey, compute func() (testRun, error)) (testRun, error) {
	if b == nil || key.tree == "" {
		return compute()
	}
	for {
		stored, loaded := b.entries.LoadOrStore(key, &baseline{ready: make(chan struct{})})
		entry := stored.(*baseline)
		if !loaded {
			if entry.run, entry.err = compute(); entry.err != nil {
				b.entries.Delete(key)
			}
			close(entry.ready)
			return entry.run, entry.err
		}
		select {
		case <-ctx.Done():
			return testRun{}, ctx.Err()
		case <-entry.ready:
			if entry.err == nil {
				return entry.run, nil
			}
		}
	}
}
