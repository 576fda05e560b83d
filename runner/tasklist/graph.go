package tasklist

import "slices"

const (
	// maxEffort bounds the work on stated dependencies, in nodes visited: 500,000 edges, or a second or two.
	maxEffort  = 200_000_000
	edgeEffort = 400
)

// graph never has a cycle. Its first nodes are the tasks; the others are joins, each of which stands
// for all that it waits for, so that "this step waits for that one" takes few edges.
type graph struct {
	tasks  int
	waits  [][]int
	order  []int // every node, after those that it waits for
	rank   []int // each node's position in order
	mark   []int // the search that last reached each node
	search int
	effort int
}

func newGraph(tasks int) *graph { return &graph{tasks: tasks, waits: make([][]int, tasks)} }

func (g *graph) join(nodes ...int) int {
	if len(nodes) == 1 {
		return nodes[0]
	}
	g.waits = append(g.waits, slices.Clone(nodes))
	return len(g.waits) - 1
}

// link adds an edge that is known to close no cycle.
func (g *graph) link(node, need int) { g.waits[node] = append(g.waits[node], need) }

// sort ends the adding of joins and of unchecked edges.
func (g *graph) sort() {
	g.rank, g.mark = make([]int, len(g.waits)), make([]int, len(g.waits))
	g.search++
	var visit func(node int)
	visit = func(node int) {
		if g.mark[node] != g.search {
			g.mark[node] = g.search
			for _, need := range g.waits[node] {
				visit(need)
			}
			g.rank[node], g.order = len(g.order), append(g.order, node)
		}
	}
	for node := range g.waits {
		visit(node)
	}
}

// walk visits once each node that start waits for, and goes on behind those for which visit says so.
func (g *graph) walk(start int, visit func(node int) (deeper bool)) {
	g.search++
	for stack := []int{start}; len(stack) > 0; {
		node := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		g.effort += len(g.waits[node])
		for _, need := range g.waits[node] {
			if g.mark[need] != g.search {
				if g.mark[need] = g.search; visit(need) {
					stack = append(stack, need)
				}
			}
		}
	}
}

func (g *graph) exhausted() bool { return g.effort > maxEffort }

// tryLink adds an edge unless it would close a cycle. Only an edge against the current order costs a search.
func (g *graph) tryLink(node, need int) bool {
	g.effort += edgeEffort
	if low, high := g.rank[node], g.rank[need]; low <= high {
		g.walk(need, func(other int) bool { return g.rank[other] > low })
		if g.mark[need] = g.search; g.mark[node] == g.search {
			return false
		}
		g.moveReachedFirst(low, high)
	}
	g.link(node, need)
	return true
}

// moveReachedFirst reorders the nodes from rank low to high, so that those of the last walk come first.
func (g *graph) moveReachedFirst(low, high int) {
	window := g.order[low : high+1]
	var reached []int
	free := len(window)
	for _, node := range slices.Backward(window) {
		if g.mark[node] == g.search {
			reached = append(reached, node)
		} else {
			free--
			window[free] = node
		}
	}
	slices.Reverse(reached)
	copy(window, reached)
	for i, node := range window {
		g.rank[node] = low + i
	}
	g.effort += len(window)
}

// needs returns what each task waits for, in tasks alone. An open task also gets the open tasks behind
// the done ones that it waits for, or a tick in the middle of a list would cut its order in two.
func (g *graph) needs(done func(task int) bool) [][]int {
	needs := make([][]int, g.tasks)
	g.collect(needs, func(node int) bool { return node >= g.tasks })
	g.collect(needs, func(node int) bool { return node >= g.tasks || done(node) })
	for task := range needs {
		slices.Sort(needs[task])
		needs[task] = slices.Compact(needs[task])
	}
	return needs
}

// collect adds to each solid node's needs the nearest solid nodes behind it.
//
// Thousands of tasks after thousands of others would take millions of needs. So once a hollow node has
// cost too much, the task that last went through it stands in for it: a little less parallel, never out of order.
func (g *graph) collect(needs [][]int, hollow func(node int) bool) {
	const cheap, allowance = 8, 2500
	spent, standIn := make([]int, len(g.waits)), map[int]int{}
	for _, task := range g.order {
		if hollow(task) {
			continue
		}
		var passed []int
		before := len(needs[task])
		g.walk(task, func(node int) bool {
			if other, replaced := standIn[node]; replaced {
				node = other
			} else if hollow(node) {
				passed = append(passed, node)
				return true
			}
			needs[task] = append(needs[task], node)
			return false
		})
		if cost := len(passed) + len(needs[task]) - before; cost > cheap {
			for _, node := range passed {
				if spent[node] += cost; spent[node] > allowance {
					standIn[node] = task
				}
			}
		}
	}
}
