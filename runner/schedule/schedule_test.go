package schedule

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
)

// model is the slow and obvious schedule that the real one must agree with.
type model struct {
	nodes  []Node
	status map[string]string // absent while waiting
}

func randomModel(random *rand.Rand) model {
	m := model{status: map[string]string{}}
	for i := range 1 + random.IntN(12) {
		node := Node{ID: strconv.Itoa(i), Done: random.IntN(6) == 0}
		for range random.IntN(min(i, 3) + 1) {
			node.Needs = append(node.Needs, strconv.Itoa(random.IntN(i)))
		}
		if m.nodes = append(m.nodes, node); node.Done {
			m.status[node.ID] = "passed"
		}
	}
	random.Shuffle(len(m.nodes), func(i, j int) { m.nodes[i], m.nodes[j] = m.nodes[j], m.nodes[i] })
	return m
}

func (m model) path(id string) (longest int) {
	for _, node := range m.nodes {
		if !node.Done && slices.Contains(node.Needs, id) {
			longest = max(longest, m.path(node.ID))
		}
	}
	return longest + 1
}

func (m model) depth(id string) (longest int) {
	node := m.nodes[slices.IndexFunc(m.nodes, func(node Node) bool { return node.ID == id })]
	if node.Done {
		return 0
	}
	for _, need := range node.Needs {
		longest = max(longest, m.depth(need))
	}
	return longest + 1
}

func (m model) outranks(a, b string) bool {
	return m.path(a) > m.path(b) || m.path(a) == m.path(b) && m.depth(a) > m.depth(b)
}

func (m model) next() (best string) {
	for _, node := range m.nodes {
		blocked := slices.ContainsFunc(node.Needs, func(need string) bool { return m.status[need] != "passed" })
		if m.status[node.ID] == "" && !blocked && (best == "" || m.outranks(node.ID, best)) {
			best = node.ID
		}
	}
	return best
}

func (m model) with(status string) (ids []string) {
	for _, node := range m.nodes {
		if m.status[node.ID] == status {
			ids = append(ids, node.ID)
		}
	}
	return ids
}

// skip checks that the tasks are exactly those that a failure reaches, each after its needs.
func (m model) skip(t *testing.T, skipped []string) {
	for i, id := range skipped {
		needs := m.nodes[slices.IndexFunc(m.nodes, func(node Node) bool { return node.ID == id })].Needs
		if m.status[id] != "" || !m.lost(needs) || slices.ContainsFunc(needs, func(need string) bool { return slices.Contains(skipped[i:], need) }) {
			t.Fatalf("%s is wrongly skipped in %q", id, skipped)
		}
		m.status[id] = "lost"
	}
	for _, node := range m.nodes {
		if m.status[node.ID] == "" && m.lost(node.Needs) {
			t.Fatalf("%s is missing from %q", node.ID, skipped)
		}
	}
}

func (m model) lost(needs []string) bool {
	return slices.ContainsFunc(needs, func(need string) bool { return m.status[need] == "lost" })
}

func TestAgreesWithTheModel(t *testing.T) {
	for seed := range uint64(500) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			m := randomModel(random)
			s := New(m.nodes)
			for len(m.with("")) > 0 {
				if running := m.with("running"); len(running) > 0 && random.IntN(2) == 0 {
					if id := running[random.IntN(len(running))]; random.IntN(4) > 0 {
						m.status[id] = "passed"
						s.Pass(id)
					} else {
						m.status[id] = "lost"
						m.skip(t, s.Fail(id))
					}
				} else if id, ok := s.Next(); id != m.next() || ok != (id != "") {
					t.Fatalf("Next() = %q, want %q in %+v", id, m.next(), m)
				} else if ok {
					m.status[id] = "running"
				}
				if got := s.Waiting(); !slices.Equal(got, m.with("")) {
					t.Fatalf("Waiting() = %q in %+v", got, m)
				}
			}
		})
	}
}

func BenchmarkTree(b *testing.B) {
	nodes := []Node{{ID: "0"}}
	for i := 1; i < 10_000; i++ {
		nodes = append(nodes, Node{ID: strconv.Itoa(i), Needs: []string{strconv.Itoa(i / 2)}})
	}
	for b.Loop() {
		s := New(nodes)
		for id, ok := s.Next(); ok; id, ok = s.Next() {
			s.Pass(id)
		}
	}
}
