package worktree

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"time"
)

// Checkout says what a slot is to hold.
type Checkout struct {
	Tree   string   // the files
	Head   string   // the commit for the HEAD and index of the throwaway .git
	Reveal []string // the hidden globs that this checkout sees
	Layer  string   // the key of the set-up layer that is wanted
}

// pool keeps the slots that nobody holds, the last released one last.
//
// A checkout costs as much as twenty resets, and more slots than cores gain nothing while holders come
// and go quickly. So past that number a caller waits a moment for a slot before it makes one.
type pool struct {
	mu      sync.Mutex
	free    []*Slot
	waiting []chan *Slot // the longest first
	made    int          // up to the number of cores

	measure  sync.Once
	measured chan struct{} // closed once patience is known
	patience time.Duration // a quarter of the time that the first checkout took
}

// Acquire returns a slot that holds exactly the checkout. It resets the free slot that needs the
// least work, or makes a new one, and so never depends on another holder.
func (r *Repo) Acquire(ctx context.Context, checkout Checkout) (*Slot, error) {
	asked := time.Now()
	slot, turn := r.pool.take(checkout)
	if turn != nil {
		slot = r.pool.await(ctx, turn)
	}
	if slot != nil && slot.switchSince(ctx, checkout, asked) == nil {
		return slot, nil
	}
	// A slot that its last holder left beyond repair stays out of the pool, and is no reason to fail.
	return r.newSlot(ctx, checkout)
}

func (r *Repo) newSlot(ctx context.Context, checkout Checkout) (*Slot, error) {
	p, started := &r.pool, time.Now()
	defer p.measure.Do(func() {
		p.patience = time.Since(started) / 4
		close(p.measured)
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	slot := &Slot{repo: r, parent: filepath.Join(r.dir, strconv.Itoa(int(r.slotNames.Add(1)))), name: "work"}
	if err := os.Mkdir(slot.parent, 0o700); err != nil {
		return nil, err
	}
	if err := slot.Switch(ctx, checkout); err != nil {
		return nil, err
	}
	return slot, nil
}

// take returns a free slot, or a turn in the queue for one, or neither if the caller is to make one.
func (p *pool) take(checkout Checkout) (*Slot, chan *Slot) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case len(p.free) > 0:
		return p.takeBest(checkout), nil
	case p.made < runtime.NumCPU():
		p.made++
		return nil, nil
	}
	turn := make(chan *Slot, 1)
	p.waiting = append(p.waiting, turn)
	return nil, turn
}

// await returns nil if no slot comes free in time.
func (p *pool) await(ctx context.Context, turn chan *Slot) *Slot {
	select {
	case <-ctx.Done():
	case <-p.measured:
		select {
		case slot := <-turn:
			return slot
		case <-time.After(p.patience):
		case <-ctx.Done():
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	place := slices.Index(p.waiting, turn)
	if place < 0 { // served just now
		return <-turn
	}
	p.waiting = slices.Delete(p.waiting, place, place+1)
	return nil
}

func (p *pool) takeBest(checkout Checkout) *Slot {
	best := 0
	for i, slot := range p.free {
		if slot.fit(checkout) >= p.free[best].fit(checkout) {
			best = i
		}
	}
	slot := p.free[best]
	p.free = slices.Delete(p.free, best, best+1)
	return slot
}

// fit ranks a free slot. Set-up costs the most, so its layer counts first, and then sparing another's.
func (s *Slot) fit(checkout Checkout) int {
	score := 0
	switch s.layer {
	case checkout.Layer:
		score = 4
	case "":
		score = 2
	}
	if s.checkout.Tree == checkout.Tree {
		score++
	}
	return score
}

// Release gives the slot back. Every process that ran in it must have ended.
func (s *Slot) Release() {
	p := &s.repo.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case len(p.waiting) > 0:
		p.waiting[0] <- s
		p.waiting = p.waiting[1:]
	case !slices.Contains(p.free, s):
		p.free = append(p.free, s)
	}
}
