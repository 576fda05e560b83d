package markdown

import (
	"fmt"
	"slices"
	"strings"

	"omk-ci/evidence/record"
	"omk-ci/reporters/graph"
	"omk-ci/reporters/wording"
)

// Past these a chart is unreadable, and soon after GitHub refuses to draw it.
const (
	maxChartTasks = 60
	maxChartEdges = 150
)

func (s summary) tasks() string {
	tasks := slices.Concat(wording.ByUrgency(s.Record), s.Helpers)
	return s.table("Tasks", Header("Task", "Status", "Gates", "Took"), len(tasks), func(i int) string {
		task := tasks[i]
		status := wording.Status(s.Record, task)
		name := wording.Join(" ", Code(task.ID), Prose(wording.Line(task.Title, 80)), Prose(wording.Modes(task.Modes)))
		return Row(name, icon(status)+" "+Prose(status), gatesCell(task), wording.Effort(s.Record, task))
	})
}

func gatesCell(task *record.Task) string {
	var parts []string
	for _, gate := range wording.Gates(task) {
		parts = append(parts, wording.ToneOf(wording.GateStatus(gate)).Symbol()+" "+gateName(gate))
	}
	if task.Failure != nil {
		parts = append(parts, Code(wording.Reason(task.Failure)))
	}
	return strings.Join(parts, " · ")
}

func gateName(gate record.GateResult) string {
	name := Code(wording.Short(gate.Label))
	if marks := wording.GateMarks(gate); len(marks) > 0 {
		name += " (" + strings.Join(marks, ", ") + ")"
	}
	return name
}

func (s summary) finalCheck() string {
	check := s.FinalCheck()
	if check == nil {
		return ""
	}
	var failed, passed []record.GateResult
	for _, gate := range check.Gates {
		if gate.Passed {
			passed = append(passed, gate)
		} else {
			failed = append(failed, gate)
		}
	}
	gates := slices.Concat(failed, passed)
	return s.table("Final check", Header("Gate", "Status", "Detail", "Took"), len(gates), func(i int) string {
		status := wording.GateStatus(gates[i])
		return Row(gateName(gates[i]), icon(status)+" "+status, Code(gates[i].Detail), wording.Seconds(gates[i].Seconds))
	})
}

func (s summary) table(title, header string, count int, row func(int) string) string {
	shown := min(count, s.rows)
	if shown == 0 {
		return ""
	}
	var text strings.Builder
	text.WriteString("### " + title + "\n\n" + header)
	for i := range shown {
		text.WriteString(row(i))
	}
	if shown < count {
		fmt.Fprintf(&text, "\nAnd %d more, in the HTML report.\n", count-shown)
	}
	return text.String()
}

func (s summary) chart() string {
	if !s.graph {
		return ""
	}
	var colours strings.Builder
	for i, task := range s.Tasks[:min(len(s.Tasks), maxChartTasks)] {
		if stroke := strokeOf(wording.ToneOf(wording.Status(s.Record, task))); stroke != "" {
			fmt.Fprintf(&colours, "  style %s stroke:%s,stroke-width:2px\n", graph.Node(i), stroke)
		}
	}
	return chart(graph.Of(s.Record), colours.String())
}

func chart(tasks []record.TaskInfo, colours string) string {
	edges := 0
	for _, task := range tasks {
		edges += len(task.Needs)
	}
	if len(tasks) < 2 || len(tasks) > maxChartTasks || edges > maxChartEdges {
		return ""
	}
	return "### Graph\n\n```mermaid\n" + graph.Mermaid(tasks) + colours + "```\n"
}

func strokeOf(tone wording.Tone) string {
	switch tone {
	case wording.Good:
		return "#2da44e"
	case wording.Bad:
		return "#e5534b"
	case wording.Warn:
		return "#c69026"
	default:
		return ""
	}
}
