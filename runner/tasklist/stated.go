package tasklist

import (
	"slices"
	"sort"
	"strings"
)

// addStated adds the dependencies that a box writes out. Those of a group hold for each of its tasks.
func (o ordering) addStated(b *box) {
	for _, d := range b.prose() {
		for _, parts := range dependsPattern().FindAllStringSubmatch(d.text+" ", -1) {
			// "depends on 2 services" names no task.
			if list := parts[3]; parts[1]+parts[2] != "" || idOf(strings.TrimLeft(list, "*_`")) != "" || strings.Contains(list, "T") {
				o.addReferences(b, d.line, list)
			}
		}
	}
	for _, a := range b.attributes() {
		switch {
		case a.key == "deps":
			for _, value := range a.values(",") {
				if !o.addReferences(b, a.line, value) {
					o.warn(a.line, "the dependency %q is no task; it is left out", value)
				}
			}
		case b.task < 0:
			o.warn(a.line, "%q is only text here, for this box is a group: move the line to one of its tasks", a.key)
		}
	}
}

// addReferences reports whether the text holds any id.
func (o ordering) addReferences(b *box, line int, text string) bool {
	references := referencePattern().FindAllStringSubmatch(strings.ReplaceAll(text, "_", " "), -1)
	waiting := b.leaves()
	for _, reference := range references {
		needs := o.resolve(b, line, reference[1], reference[2])
		for _, task := range waiting {
			for _, need := range needs {
				if o.exhausted() {
					return true
				}
				// A group or a range may take in the task itself.
				if (need != task || len(needs) == 1) && !o.tryLink(task, need) {
					o.warn(line, "the dependency on %s would close a cycle, for that already waits for this task; it is left out", reference[0])
				}
			}
		}
	}
	return references != nil
}

// resolve returns the tasks that an id, or a range from first to last, stands for.
func (o ordering) resolve(from *box, line int, first, last string) (tasks []int) {
	if last != "" && first[0] == 'T' && last[0] != 'T' { // as in T012-015
		last = first[:strings.IndexAny(first, "0123456789")] + last
	}
	var ends []int
	for _, id := range []string{first, last} {
		if uses := o.byID[id]; id != "" && uses == nil {
			o.warn(line, "the dependency %s is no task; it is left out", id)
		} else if id != "" {
			// A repeated id means its nearest earlier use.
			earlier := sort.Search(len(uses), func(i int) bool { return o.boxes[uses[i]].line >= from.line })
			ends = append(ends, uses[max(earlier-1, 0)])
		}
	}
	if ends == nil {
		return nil
	}
	for _, b := range o.boxes[slices.Min(ends):slices.Max(ends)] {
		if b.task >= 0 {
			tasks = append(tasks, b.task)
		}
	}
	return append(tasks, o.boxes[slices.Max(ends)].leaves()...)
}
