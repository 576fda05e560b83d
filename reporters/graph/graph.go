// Package graph draws the tasks of a plan and what each one needs.
package graph

import (
	"fmt"
	"strings"
	"text/tabwriter"
	"unicode"

	"omk-ci/evidence/plain"
	"omk-ci/evidence/record"
	"omk-ci/reporters/wording"
)

// Needs returns, for each task, the positions of the tasks that it needs.
func Needs(tasks []record.TaskInfo) [][]int {
	position := make(map[string]int, len(tasks))
	for i, task := range tasks {
		position[task.ID] = i
	}
	needs := make([][]int, len(tasks))
	for i, task := range tasks {
		for _, id := range task.Needs {
			if need, ok := position[id]; ok {
				needs[i] = append(needs[i], need)
			}
		}
	}
	return needs
}

// Depths returns, for each task, the number of tasks on the longest chain that ends with it.
func Depths(needs [][]int) []int {
	depths := make([]int, len(needs))
	var visit func(task int) int
	visit = func(task int) int {
		if depths[task] == 0 {
			depths[task] = 1 // set first, so that a cycle in a forged record ends
			for _, need := range needs[task] {
				depths[task] = max(depths[task], visit(need)+1)
			}
		}
		return depths[task]
	}
	for task := range needs {
		visit(task)
	}
	return depths
}

// Of returns the plan of a run.
func Of(r *record.Record) []record.TaskInfo {
	tasks := make([]record.TaskInfo, len(r.Tasks))
	for i, task := range r.Tasks {
		tasks[i] = task.TaskInfo
	}
	return tasks
}

// Text lists the tasks in the plan's order, one a line.
func Text(tasks []record.TaskInfo) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, task := range tasks {
		var marks []string
		if len(task.Needs) > 0 {
			marks = append(marks, "needs "+plain.List(task.Needs, wording.ListLimit, wording.Short))
		}
		if task.Done {
			marks = append(marks, "done")
		}
		if task.Optional {
			marks = append(marks, "may fail")
		}
		about := wording.Line(task.Title, 72)
		if all := wording.Join("; ", append(marks, wording.Modes(task.Modes))...); all != "" {
			about += "  (" + all + ")"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\n", wording.Short(task.ID), wording.Short(task.Role), about)
	}
	_ = table.Flush() // a strings.Builder takes every write
	return text.String()
}

// Mermaid is a flowchart of the tasks, without a fence.
func Mermaid(tasks []record.TaskInfo) string {
	var chart strings.Builder
	chart.WriteString("flowchart LR\n")
	for i, task := range tasks {
		fmt.Fprintf(&chart, "  %s[\"%s\"]\n", Node(i), mermaidText(wording.Line(task.ID, 60)))
	}
	for i, needs := range Needs(tasks) {
		for _, need := range needs {
			fmt.Fprintf(&chart, "  %s --> %s\n", Node(need), Node(i))
		}
	}
	return chart.String()
}

// Node is Mermaid's name for the task at a position. A task's own id could be a keyword, such as "end".
func Node(position int) string { return fmt.Sprintf("t%d", position+1) }

func mermaidText(text string) string {
	var safe strings.Builder
	for _, r := range text {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" -_.", r) {
			safe.WriteRune(r)
		} else {
			fmt.Fprintf(&safe, "#%d;", r)
		}
	}
	return safe.String()
}
