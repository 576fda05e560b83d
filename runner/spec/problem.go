package spec

import (
	"fmt"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"omk-ci/evidence/plain"
)

// Problem is a fault in a file that a person wrote: where it is, what it is, and the likely cure.
type Problem struct {
	File         string
	Line, Column int    // from 1; 0 where unknown
	Source       string // the text of that line
	Cause, Fix   string
}

func (p *Problem) Error() string {
	var text strings.Builder
	if p.File != "" {
		text.WriteString(p.File)
		for _, number := range []int{p.Line, p.Column} {
			if number > 0 {
				text.WriteString(":" + strconv.Itoa(number))
			}
		}
		text.WriteString(": ")
	}
	text.WriteString(shorten(p.Cause))
	if strings.TrimSpace(p.Source) != "" {
		text.WriteString(p.excerpt())
	}
	if p.Fix != "" {
		text.WriteString("\n  fix: " + shorten(p.Fix))
	}
	return text.String()
}

// shorten bounds a sentence that quotes the user's text, which may be megabytes long.
func shorten(sentence string) string {
	const width = 400
	return plain.Line(sentence, width)
}

// excerpt shows the line, or the part of a long one that is around the column.
func (p *Problem) excerpt() string {
	const before, width = 60, 120
	line := []rune(strings.ReplaceAll(p.Source, "\t", " "))
	column := min(max(p.Column-1, 0), len(line))
	start := max(0, min(column-before, len(line)-width))
	number := strconv.Itoa(p.Line)
	excerpt := fmt.Sprintf("\n  %s | %s", number, plain.Text(string(line[start:min(start+width, len(line))])))
	if p.Column > 0 {
		excerpt += fmt.Sprintf("\n  %*s | %*s^", len(number), "", column-start, "")
	}
	return excerpt
}

// place is a spot in a file. The zero place is nowhere, and its problems have no position.
type place struct {
	file, text string
	node       *yaml.Node
}

// ProblemAt returns the Problem at a line of a file's text.
func ProblemAt(file, text string, line int, cause, fix string) error {
	return lineOf(file, text, line).problem(cause, fix)
}

func lineOf(file, text string, line int) place {
	return place{file: file, text: text, node: &yaml.Node{Line: line}}
}

// WrittenAt returns the task with the line of the file that it comes from, for messages about it.
func (t Task) WrittenAt(file, text string, line int) Task {
	t.origin = lineOf(file, text, line)
	return t
}

func (p place) at(node *yaml.Node) place {
	p.node = node
	return p
}

// key returns the place of a key's value, or the same place if the file does not write the key.
func (p place) key(name string) place {
	if value := p.value(name); value != nil {
		return p.at(value)
	}
	return p
}

func (p place) value(name string) *yaml.Node {
	for key, value := range entries(p.node) {
		if key.Value == name {
			return value
		}
	}
	return nil
}

// item returns the place of a list's item, or the same place if the file does not write a list.
func (p place) item(index int) place {
	if list := resolve(p.node); list != nil && list.Kind == yaml.SequenceNode && index < len(list.Content) {
		return p.at(list.Content[index])
	}
	return p
}

func (p place) problem(cause, fix string) error {
	problem := &Problem{File: p.file, Cause: cause, Fix: fix}
	if p.node == nil {
		return problem
	}
	problem.Line, problem.Column = p.node.Line, p.node.Column
	number := 0
	for line := range strings.Lines(p.text) {
		if number++; number == problem.Line {
			problem.Source = strings.TrimSuffix(line, "\n")
			break
		}
	}
	return problem
}

func (p place) warning(format string, args ...any) string {
	return (&Problem{File: p.file, Line: p.node.Line, Cause: fmt.Sprintf(format, args...)}).Error()
}
