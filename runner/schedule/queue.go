package schedule

import "cmp"

// queue is a heap of ready tasks, the most urgent first.
type queue []*task

func (q queue) Len() int      { return len(q) }
func (q queue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q *queue) Push(t any)   { *q = append(*q, t.(*task)) }

func (q queue) Less(i, j int) bool {
	return cmp.Or(q[j].path-q[i].path, q[j].depth-q[i].depth, q[i].position-q[j].position) < 0
}

func (q *queue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
