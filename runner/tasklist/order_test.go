package tasklist

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"omk-ci/runner/spec"
)

const storyList = `## Setup
- [ ] T1 a
## Story 1
- [ ] T2 [US1] b
## Story 2
- [ ] T3 [P] [US2] c
- [ ] T4 [US2] [P] d
## Story 1 again
- [ ] T5 [US1] e
## Polish
- [ ] T6 f
`

const waveList = "- [ ] 1. a\n  - [ ] 1.1 b\n  - [ ] 1.2 c\n- [ ] 2. check\n- [ ] 3. d\n" +
	"```json\n" + `{"waves": [{"id": 0, "tasks": ["1.1", 3]}, {"id": 1, "tasks": ["1.2", "9"]}]}` + "\n```"

func TestOrder(t *testing.T) {
	checkOutlines(t, map[string]outlineCase{
		"phases":        {"## A\n- [ ] T1 [P] a\n- [ ] T2 [P] b\n## B\n- [ ] T3 [P] c", "T1 T2 T3<T1,T2", ""},
		"steps":         {"- [ ] 1.1 (P) a\n- [ ] 1.2 b (P)\n### B\n- [ ] 1.3 (P) c\n- [ ] 1.4 explain (P) marks", "1.1 1.2 1.3<1.1,1.2 1.4<1.3", ""},
		"stories":       {storyList, "T1 T2<T1 T3<T1 T4<T1 T5<T1,T2 T6<T1,T2,T3,T4,T5", ""},
		"waves":         {waveList, "1.1 1.2<1.1,3 2<1.1,1.2 3", ":6: the waves name 9"},
		"broken waves":  {"- [ ] a\n```\n{\"waves\": [\n```", "task-1", ":2: these waves are ignored"},
		"same file":     {"- [ ] T1 [P] `a/b.go`\n- [ ] T2 [P] b.go, http://a/b.go\n- [ ] T3 [P] (./a/b.go:7).", "T1 T2 T3<T1", ""},
		"range":         {"- [ ] T1 [P] a\n- [ ] T2 [P] b\n- [ ] T3 [P] c\n- [ ] T4 [P] d (depends on T1-T3 tests)", "T1 T2 T3 T4<T1,T2,T3", ""},
		"forward":       {"- [ ] T1 [P] a/b.go, depends on T2 and **T3**\n- [ ] T2 [P] a/b.go\n- [ ] T3 [P] c", "T1<T2,T3 T2 T3", ""},
		"group":         {"- [ ] 1. a\n- [ ] 1.1 (P) b\n- [ ] 1.2 (P) c\n- [ ] 2. d\n  - _Depends: 1_\n- [ ] 2.1 (P) e", "1.1 1.2 2.1<1.1,1.2", ""},
		"repeated id":   {"- [ ] T1 [P] a\n- [ ] T1 [P] b\n- [ ] T2 [P] c\n  > deps: T1\n- [ ] T1 [P] d", "T1 T1-2 T2<T1-2 T1-3", ""},
		"not an id":     {"- [ ] 1. (P) a\n- [ ] 2. (P) depends on 1 service\n  - _Requirements: 1_\n\n## Dependencies\n2 depends on 1.", "1 2", ""},
		"unknown":       {"- [ ] T1 depends on T9\n  > deps: setup", "T1", ":1: the dependency T9 is no task|:2: the dependency \"setup\""},
		"cycle":         {"- [ ] T1 depends on T2\n- [ ] T2 depends on T2", "T1 T2<T1", ":1: the dependency on T2 would close a cycle|:2:"},
		"tick in chain": {"- [ ] T1 a\n- [x] T2 b\n- [ ] T3 c", "T1 T2+<T1 T3<T1,T2", ""},
	})
}

func twoWideSteps(width int) string {
	return strings.Repeat("## Phase\n"+strings.Repeat("- [ ] [P] a\n", width), 2)
}

func TestWideStepsKeepTheirOrderWithFewNeeds(t *testing.T) {
	const width = 1000
	tasks, edges := mustParse(t, twoWideSteps(width)).Tasks, 0
	afterAll := map[string]bool{}
	for _, task := range tasks[width:] {
		edges += len(task.Needs)
		afterAll[task.ID] = len(task.Needs) == width || slices.ContainsFunc(task.Needs, func(id string) bool { return afterAll[id] })
		if !afterAll[task.ID] {
			t.Fatalf("%s does not wait for the whole first phase", task.ID)
		}
	}
	if edges > 5*width {
		t.Errorf("%d needs", edges)
	}
}

// With no other order, a stated dependency is left out only if the task that it names already waits for this one.
func TestStatedDependenciesAreKeptUnlessTheyCloseACycle(t *testing.T) {
	property := rapid.Custom(func(t *rapid.T) [][]int {
		count := rapid.IntRange(1, 9).Draw(t, "tasks")
		return rapid.SliceOfN(rapid.SliceOfN(rapid.IntRange(0, count-1), 0, 3), count, count).Draw(t, "dependencies")
	})
	for seed := range 300 {
		stated, text := property.Example(seed), ""
		kept := make([][]int, len(stated))
		var waits func(task, other int) bool
		waits = func(task, other int) bool {
			return task == other || slices.ContainsFunc(kept[task], func(need int) bool { return waits(need, other) })
		}
		for task, needs := range stated {
			text += fmt.Sprintf("- [ ] T%d [P] a\n", task)
			for _, need := range needs {
				if text += fmt.Sprintf("  - depends on T%d\n", need); !waits(need, task) {
					kept[task] = append(kept[task], need)
				}
			}
		}
		for i, task := range mustParse(t, text).Tasks {
			var want []string
			for _, need := range slices.Compact(slices.Sorted(slices.Values(kept[i]))) {
				want = append(want, fmt.Sprint("T", need))
			}
			if !slices.Equal(task.Needs, want) {
				t.Fatalf("%s needs %q, want %q in\n%s", task.ID, task.Needs, want, text)
			}
		}
	}
}

func BenchmarkParse(b *testing.B) {
	for name, text := range map[string]string{
		"chain 1000":  strings.Repeat("- [ ] Change a/b.go\n", spec.MaxTasks/10),
		"chain 10000": strings.Repeat("- [ ] Change a/b.go\n", spec.MaxTasks),
		"wide 10000":  twoWideSteps(spec.MaxTasks / 2),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				mustParse(b, text)
			}
		})
	}
}

func TestTooManyLinesAreRefused(t *testing.T) {
	_, err := Parse("tasks.md", []byte("- [ ] a"+strings.Repeat("\n", maxLines+1)))
	if err == nil || !strings.Contains(err.Error(), "limit of 500,000") {
		t.Errorf("got %v", err)
	}
}
