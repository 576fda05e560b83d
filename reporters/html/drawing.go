package html

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"omk-ci/evidence/record"
	"omk-ci/reporters/graph"
	"omk-ci/reporters/wording"
)

const (
	maxLabelledTasks = 80
	maxEdges         = 4000
	margin           = 6
)

// grid is the size of a node and of the cell around it.
type grid struct{ NodeWidth, NodeHeight, column, row int }

var (
	labelledGrid = grid{NodeWidth: 156, NodeHeight: 44, column: 204, row: 58}
	dotGrid      = grid{NodeWidth: 12, NodeHeight: 12, column: 22, row: 16}
)

// drawing is the task graph from left to right: each task stands right of all that it needs.
type drawing struct {
	grid
	Width, Height int
	Labelled      bool
	Nodes         []node
	Edges         string // one SVG path
	EdgesLeftOut  int
}

type node struct {
	badge
	X, Y               int
	Label, Tip, Anchor string
}

func newDrawing(r *record.Record, anchors map[string]string) *drawing {
	if len(r.Tasks) < 2 {
		return nil
	}
	d := &drawing{grid: dotGrid, Labelled: len(r.Tasks) <= maxLabelledTasks}
	if d.Labelled {
		d.grid = labelledGrid
	}
	for _, task := range r.Tasks {
		status := wording.Status(r, task)
		d.Nodes = append(d.Nodes, node{
			badge: badgeOf(status), Label: wording.Line(task.ID, 17), Anchor: anchors[task.ID],
			Tip: wording.Join(": ", wording.Short(task.ID), status, wording.Short(task.Title)),
		})
	}
	needs := graph.Needs(graph.Of(r))
	d.place(needs)
	d.connect(needs)
	return d
}

// place puts the tasks of one depth in a column, each near what it needs. Too tall a column goes on in the next.
func (d *drawing) place(needs [][]int) {
	depths := graph.Depths(needs)
	layers := make([][]int, slices.Max(depths)+1)
	for task, depth := range depths {
		layers[depth] = append(layers[depth], task)
	}
	rows := len(needs)
	if !d.Labelled {
		rows = min(max(len(needs)/48+1, 8), 24)
	} else if len(layers[1]) == len(needs) {
		rows = (len(needs) + 4) / 5
	}

	x, pull := margin, make([]int, len(needs))
	for _, layer := range layers {
		for _, task := range layer {
			for _, need := range needs[task] {
				pull[task] += d.Nodes[need].Y / len(needs[task])
			}
		}
		slices.SortStableFunc(layer, func(a, b int) int { return cmp.Compare(pull[a], pull[b]) })
		for column := range slices.Chunk(layer, rows) {
			for i, task := range column {
				n := &d.Nodes[task]
				n.X, n.Y = x, margin+i*d.row
				d.Width, d.Height = n.X+d.NodeWidth+margin, max(d.Height, n.Y+(d.row+d.NodeHeight)/2+2)
			}
			x += d.column
		}
	}
}

func (d *drawing) connect(needs [][]int) {
	edges := 0
	for _, list := range needs {
		edges += len(list)
	}
	if edges > maxEdges {
		d.EdgesLeftOut = edges
		return
	}
	var path strings.Builder
	gap := d.column - d.NodeWidth
	curve := func(dy int) { fmt.Fprintf(&path, "c%d 0 %d %d %d %d", gap/2, gap/2, dy, gap, dy) }
	for task, list := range needs {
		for _, need := range list {
			from, to := d.Nodes[need], d.Nodes[task]
			fmt.Fprintf(&path, "M%d %d", from.X+d.NodeWidth, from.Y+d.NodeHeight/2)
			if between := to.X - from.X - d.column; between > 0 {
				// Between two rows, for a line behind a node would seem to belong to it.
				curve(d.row / 2)
				fmt.Fprintf(&path, "h%d", between-gap)
				from.Y += d.row / 2
			}
			curve(to.Y - from.Y)
		}
	}
	d.Edges = path.String()
}
