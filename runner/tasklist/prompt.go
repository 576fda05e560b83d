package tasklist

import (
	"slices"
	"strings"
)

// maxContext bounds the text around a task that its prompt repeats. The rest is in the list, which a worker can read.
const maxContext = 6000

// prompt is the task's own text, then its groups' and its headings'.
func (b *box) prompt() string {
	own := strings.TrimSpace(b.text + "\n" + strings.Join(b.detailLines(), "\n"))
	context := boundedText{left: maxContext}
	for group := b.parent; group != nil && context.left > 0; group = group.parent {
		context.add("", group.introduction(), group.text)
		for _, d := range group.details {
			if !context.add(d.text) {
				break
			}
		}
	}
	for _, s := range slices.Compact([]*section{b.section.phase, b.section}) {
		if s.title != "" {
			context.add("", "It is listed under: "+s.title)
			context.add(s.notes...)
		}
	}
	return strings.TrimSpace(own + "\n" + context.String())
}

func (b *box) detailLines() (lines []string) {
	for _, d := range b.details {
		lines = append(lines, d.text)
	}
	return lines
}

// introduction says how much of a group's own text is left for its tasks to do.
func (b *box) introduction() string {
	switch {
	case b.done:
		return "It is part of this item, which is ticked as done:"
	case !slices.ContainsFunc(b.children, func(child *box) bool { return !child.optional }):
		return "It is part of this item, whose own work has no other task. Do that work first if it is missing:"
	default:
		return "It is part of this item, whose other parts have their own tasks:"
	}
}

// boundedText collects lines up to a size, with no two blank ones in a row.
type boundedText struct {
	strings.Builder
	left int
}

func (t *boundedText) add(lines ...string) (room bool) {
	for _, line := range lines {
		if t.left <= 0 {
			break
		}
		if t.left -= len(line) + 1; t.left <= 0 {
			line = "[…]"
		}
		if line != "" || !strings.HasSuffix(t.String(), "\n\n") {
			t.WriteString(line + "\n")
		}
	}
	return t.left > 0
}
