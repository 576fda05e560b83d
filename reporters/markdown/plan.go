package markdown

import (
	"cmp"
	"io"
	"io/fs"
	"strings"

	"omk-ci/evidence/plain"
	"omk-ci/evidence/record"
	"omk-ci/reporters/graph"
	"omk-ci/reporters/wording"
)

// WriteGoal renders goal.md.
func WriteGoal(w io.Writer, r *record.Record, _ fs.FS) error {
	goal := cmp.Or(r.Run.Goal, "This run has no goal beyond its tasks and gates.")
	_, err := io.WriteString(w, "# Goal of "+Code(wording.Name(r))+"\n\n"+Block(goal))
	return err
}

// WritePlan renders plan.md: the tasks as they were before any of them ran.
func WritePlan(w io.Writer, r *record.Record, _ fs.FS) error {
	var table strings.Builder
	table.WriteString(Header("Task", "Role", "Needs", "What"))
	for _, task := range r.Tasks {
		what := wording.Join(" ", Prose(task.Title), Prose(wording.Modes(task.Modes)))
		if task.Done {
			what += " (done before the run)"
		}
		table.WriteString(Row(Code(task.ID), Prose(task.Role), plain.List(task.Needs, wording.ListLimit, Code), what))
	}
	body := wording.Join("\n", table.String(), chart(graph.Of(r), ""))
	if len(r.Tasks) == 0 {
		body = "This run has no tasks.\n"
	}
	_, err := io.WriteString(w, "# Plan of "+Code(wording.Name(r))+"\n\n"+body)
	return err
}
