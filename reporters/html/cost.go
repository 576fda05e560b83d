package html

import (
	"cmp"
	"slices"

	"omk-ci/evidence/record"
	"omk-ci/reporters/wording"
)

const maxCostRows = 15

// cost is one row of the cost table.
type cost struct {
	Name, Anchor, Price string
	record.Usage
	Share string // of the run's tokens, as an SVG length
}

// costs lists the dearest tasks, then all others as one, then the total.
func costs(r *record.Record, anchors map[string]string) []cost {
	if r.Usage.Total() <= 0 {
		return nil
	}
	row := func(name, anchor string, usage record.Usage) cost {
		return cost{name, anchor, wording.Cost(usage, r.Run.Prices), usage, percent(float64(usage.Total()) / float64(r.Usage.Total()))}
	}
	tasks := slices.DeleteFunc(slices.Concat(r.Tasks, r.Helpers), func(t *record.Task) bool { return t.Usage.Total() == 0 })
	slices.SortStableFunc(tasks, func(a, b *record.Task) int { return cmp.Compare(b.Usage.Total(), a.Usage.Total()) })

	var rows []cost
	var rest record.Usage
	for i, task := range tasks {
		if i < maxCostRows {
			rows = append(rows, row(wording.Short(task.ID), anchors[task.ID], task.Usage))
		} else {
			rest = rest.Plus(task.Usage)
		}
	}
	if len(tasks) > maxCostRows {
		rows = append(rows, row(wording.Count(len(tasks)-maxCostRows, "other task"), "", rest))
	}
	return append(rows, row("Total", "", r.Usage))
}
