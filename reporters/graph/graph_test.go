package graph_test

import (
	"slices"
	"testing"

	"omk-ci/evidence/record"
	"omk-ci/reporters/graph"
	"omk-ci/reporters/internal/sample"
)

func TestGolden(t *testing.T) {
	tasks := append(graph.Of(sample.Passed().Record),
		record.TaskInfo{ID: "end", Role: "coder", Title: "a keyword of Mermaid"},
		record.TaskInfo{ID: "::x\"] --> <b>\nclick", Role: "coder", Title: "##[error]\x1b[31m", Needs: []string{"end"}})
	sample.Golden(t, "plan.txt", graph.Text(tasks))
	sample.Golden(t, "plan.mmd", graph.Mermaid(tasks))
	sample.RequireInert(t, graph.Text(tasks)+graph.Mermaid(tasks))
}

func TestDepthsFollowTheLongestChain(t *testing.T) {
	if got, want := graph.Depths([][]int{{2, 1}, {2}, {}, {}}), []int{3, 2, 1, 1}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := graph.Depths([][]int{{1}, {0}}); slices.Min(got) < 1 {
		t.Errorf("a cycle gives %v", got)
	}
}
