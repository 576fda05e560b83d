package worktree

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
)

// Checkout says what a slot is to hold.
type Checkout struct {
	Tree   string   // the files
	Head   string   // the commit for the HEAD and index of the throwaway .git
	Reveal []string // the hidden globs that this checkout sees
	Layer  string   // the key of the set-up layer that is wanted
}

// pool keeps the slots that nobody holds, the last released one last.
type pool struct {
	mu   sync.Mutex
	free []*Slot
	made int
}

// Acquire returns a slot that holds exactly the checkout. It never waits: it resets the free slot
// that needs the least work, or makes a new one.
func (r *Repo) Acquire(ctx context.Context, checkout Checkout) (*Slot, error) {
	if slot := r.pool.take(checkout); slot != nil && slot.Switch(ctx, checkout) == nil {
		return slot, nil
	}
	// A slot that its last holder left beyond repair stays out of the pool, and is no reason to fail.
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	slot := &Slot{repo: r, parent: filepath.Join(r.dir, strconv.Itoa(r.pool.count())), name: "work"}
	if err := os.Mkdir(slot.parent, 0o700); err != nil {
		return nil, err
	}
	if err := slot.Switch(ctx, checkout); err != nil {
		return nil, err
	}
	return slot, nil
}

func (p *pool) count() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.made++
	return p.made
}

func (p *pool) take(checkout Checkout) *Slot {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.free) == 0 {
		return nil
	}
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
	if !slices.Contains(p.free, s) {
		p.free = append(p.free, s)
	}
}
