// Package schedule decides which task starts next. It reads no clock and does no I/O.
//
// A task is ready as soon as its needs have passed; there are no waves. Of the ready tasks, the one
// with the longest path after it goes first. Of equals, the one with the longest path before it does, so that
// the end of a chain does not wait behind every lone task. Other ties keep the order in which they were given.
package schedule

import (
	"container/heap"
	"slices"
)

// Node is one task of a graph that has unique ids, no cycle and no unknown need.
type Node struct {
	ID    string
	Needs []string
	Done  bool // passed earlier: it does not run, and nobody waits for it
}

type state int

const (
	waiting state = iota
	started
	ended
)

type task struct {
	id         string
	position   int // among the nodes
	rank       int // in a topological order
	path       int // tasks on the longest path that starts here
	depth      int // tasks on the longest path that leads here
	unmet      int
	state      state
	dependents []*task
}

// Schedule is the progress of one graph. It is not safe for concurrent use.
type Schedule struct {
	tasks []*task
	byID  map[string]*task
	ready queue
}

// New returns a schedule in which nothing has started.
func New(nodes []Node) *Schedule {
	s := &Schedule{byID: make(map[string]*task, len(nodes))}
	for position, node := range nodes {
		if !node.Done {
			t := &task{id: node.ID, position: position}
			s.tasks, s.byID[node.ID] = append(s.tasks, t), t
		}
	}
	for _, t := range s.tasks {
		for _, id := range nodes[t.position].Needs {
			if need := s.byID[id]; need != nil {
				need.dependents = append(need.dependents, t)
				t.unmet++
			}
		}
		if t.unmet == 0 {
			s.ready = append(s.ready, t)
		}
	}
	s.measurePaths()
	heap.Init(&s.ready)
	return s
}

func (s *Schedule) measurePaths() {
	order := slices.Clone(s.ready)
	met := make(map[*task]int, len(s.tasks))
	for i := 0; i < len(order); i++ {
		for _, dependent := range order[i].dependents {
			dependent.depth = max(dependent.depth, order[i].depth+1)
			if met[dependent]++; met[dependent] == dependent.unmet {
				order = append(order, dependent)
			}
		}
	}
	for rank, t := range slices.Backward(order) {
		t.rank, t.path = rank, 1
		for _, dependent := range t.dependents {
			t.path = max(t.path, dependent.path+1)
		}
	}
}

// Next marks the most urgent ready task as started, and returns it. ok is false while none is ready.
func (s *Schedule) Next() (id string, ok bool) {
	for len(s.ready) > 0 {
		if t := heap.Pop(&s.ready).(*task); t.state == waiting {
			t.state = started
			return t.id, true
		}
	}
	return "", false
}

// Pass ends a task, and readies those that waited only for it.
func (s *Schedule) Pass(id string) {
	for _, dependent := range s.end(id) {
		if dependent.unmet--; dependent.unmet == 0 {
			heap.Push(&s.ready, dependent)
		}
	}
}

// Fail ends a task, and returns those that can now never start, each after its needs.
// No task is returned twice, even by different calls.
func (s *Schedule) Fail(id string) (skipped []string) {
	var lost []*task
	for reached := slices.Clone(s.end(id)); len(reached) > 0; reached = reached[1:] {
		if t := reached[0]; t.state == waiting {
			lost, reached = append(lost, t), append(reached, s.end(t.id)...)
		}
	}
	slices.SortFunc(lost, func(a, b *task) int { return a.rank - b.rank })
	for _, t := range lost {
		skipped = append(skipped, t.id)
	}
	return skipped
}

// end returns the task's dependents, unless it had ended before.
func (s *Schedule) end(id string) []*task {
	t := s.byID[id]
	if t == nil || t.state == ended {
		return nil
	}
	t.state = ended
	return t.dependents
}

// Waiting returns the tasks that have neither started nor been skipped, in the order given.
func (s *Schedule) Waiting() []string {
	var ids []string
	for _, t := range s.tasks {
		if t.state == waiting {
			ids = append(ids, t.id)
		}
	}
	return ids
}
