package gateway

import (
	"sync"

	"omk-ci/evidence/record"
)

// Budget is what all workers of a run may spend together. A nil one has no limit.
//
// A reply's cost is known only when it has ended, so each worker can go past the limit by one reply.
type Budget struct {
	tokens int64
	usd    float64
	prices *record.Prices

	mu    sync.Mutex
	spent record.Usage
}

// NewBudget takes zero for no limit. A resumed run starts with what it has spent.
func NewBudget(tokens int64, usd float64, prices *record.Prices, spent record.Usage) *Budget {
	return &Budget{tokens: tokens, usd: usd, prices: prices, spent: spent}
}

// Err is a failure of class budget once a limit is reached.
func (b *Budget) Err() error {
	if b == nil {
		return nil
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if used := b.spent.Total(); b.tokens > 0 && used >= b.tokens {
		return record.Failuref(record.ClassBudget, "the budget of %d tokens is spent (%d used); raise budget.tokens", b.tokens, used)
	}
	if b.usd > 0 && b.prices != nil {
		if cost := b.prices.Cost(b.spent); cost >= b.usd {
			return record.Failuref(record.ClassBudget, "the budget of $%g is spent ($%.4f used); raise budget.usd", b.usd, cost)
		}
	}
	return nil
}

func (b *Budget) spend(usage record.Usage) {
	if b == nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.spent = b.spent.Plus(usage)
}
