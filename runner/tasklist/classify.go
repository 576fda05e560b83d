package tasklist

import (
	"slices"
	"strings"
)

// classify returns the boxes that are tasks, and leaves in p.boxes only those and their groups.
func (p *page) classify() (tasks []*box) {
	p.dropChecklists()
	p.linkNumbers()
	for _, b := range p.boxes {
		if b.parent != nil {
			b.parent.children = append(b.parent.children, b)
		}
	}
	known := map[string]bool{}
	for _, b := range p.boxes {
		if known[b.id] = true; len(b.children) == 0 {
			b.task, tasks = len(tasks), append(tasks, b)
		}
	}
	for _, stray := range p.strays {
		if stray.id != "" && !known[stray.id] {
			p.warn(stray.line, "%s %s, so it is not a task", stray.id, stray.hint)
		}
	}
	return tasks
}

// dropChecklists takes out the outermost boxes that have no id, in a list that numbers its tasks.
func (p *page) dropChecklists() {
	outermost, numbered := 0, 0
	for _, b := range p.boxes {
		if b.parent == nil {
			if outermost++; b.id != "" {
				numbered++
			}
		}
	}
	if 2*numbered < outermost {
		return
	}
	var run []*box // of checklist boxes in a row, under one heading
	report := func() {
		const reason = "not run: the list numbers its tasks, so a box with no id is a checklist; give it an id to make it a task"
		if len(run) == 1 {
			p.warn(run[0].line, "%q is %s", run[0].text, reason)
		} else if len(run) > 1 {
			p.warn(run[0].line, "the %d boxes from here to line %d are %s", len(run), run[len(run)-1].line, reason)
		}
		run = nil
	}
	inChecklist := false
	p.boxes = slices.DeleteFunc(p.boxes, func(b *box) bool {
		if b.parent == nil {
			inChecklist = b.id == ""
		}
		if !inChecklist || len(run) > 0 && run[0].section != b.section {
			report()
		}
		if inChecklist {
			run = append(run, b)
		}
		return inChecklist
	})
	report()
}

// linkNumbers puts 2.1 and 2.2 under 2 where they are flush with it.
func (p *page) linkNumbers() {
	var open []*box
	for _, b := range p.boxes {
		if b.id == "" {
			continue
		}
		for len(open) > 0 && !strings.HasPrefix(b.id, open[len(open)-1].id+".") {
			open = open[:len(open)-1]
		}
		if len(open) > 0 && (b.parent == nil || b.parent.line < open[len(open)-1].line) {
			b.parent = open[len(open)-1]
		}
		if b.id[0] != 'T' {
			open = append(open, b)
		}
	}
}

// leaves returns the positions of the tasks that a box stands for.
func (b *box) leaves() (tasks []int) {
	if b.task >= 0 {
		return []int{b.task}
	}
	for _, child := range b.children {
		tasks = append(tasks, child.leaves()...)
	}
	return tasks
}

// prose returns the box's own lines, without fenced code.
func (b *box) prose() []detail {
	lines := []detail{{line: b.line, text: b.text}}
	for _, d := range b.details {
		if text := strings.TrimSpace(d.text); !d.code && text != "" {
			lines = append(lines, detail{line: d.line, text: text})
		}
	}
	return lines
}
