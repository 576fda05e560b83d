// Package tasklist turns a Markdown task list (Spec Kit, Kiro, OpenSpec or plain boxes) into a graph of tasks.
//
// It keeps every order that the list states or implies, and reports each line that looks like a task but is none.
// Defaults and the project's gates are for the spec to add.
package tasklist

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"omk-ci/evidence/textfile"
	"omk-ci/runner/spec"
)

// List is a parsed task list.
type List struct {
	Title    string      // its first top-level heading
	Tasks    []spec.Task // in file order, the ticked ones too
	Warnings []string    // each starts with file and line

	source   *source
	original []byte
	lines    []int // of each task
}

const maxLines = 500_000 // each takes some 100 bytes, even an empty one

// Parse reads a list from the bytes of its file. A list in which every task is ticked is valid.
func Parse(name string, data []byte) (*List, error) {
	text, err := textfile.Decode(name, data)
	if err != nil {
		return nil, err
	}
	src := &source{name: name, text: string(text)}
	if strings.Count(src.text, "\n") > maxLines {
		return nil, src.problem(maxLines+1, "there are more lines than the limit of 500,000", "split the work into several runs")
	}
	page := scan(src)
	tasks := page.classify()
	switch {
	case len(tasks) == 0:
		return nil, src.noTasks()
	case len(tasks) > spec.MaxTasks:
		cause, fix := spec.TooManyTasks()
		return nil, src.problem(tasks[spec.MaxTasks].line, cause, fix)
	}
	ids := uniqueIDs(tasks)
	needs, err := page.order(tasks)
	if err != nil {
		return nil, err
	}
	list := &List{Title: page.title, source: src, original: data}
	for i, b := range tasks {
		// A task may only check something, so it need not change a file. The run as a whole still must.
		task := spec.Task{ID: ids[i], Prompt: b.prompt(), Done: b.done, AllowEmpty: new(true)}
		for _, need := range needs[i] {
			task.Needs = append(task.Needs, ids[need])
		}
		if err := b.configure(&task, src); err != nil {
			return nil, err
		}
		list.Tasks, list.lines = append(list.Tasks, task.WrittenAt(name, src.text, b.line)), append(list.lines, b.line)
	}
	list.Warnings = src.report()
	return list, nil
}

// RequireOpen refuses a list that has nothing left to do.
func (l *List) RequireOpen() error {
	if slices.ContainsFunc(l.Tasks, func(t spec.Task) bool { return !t.Done }) {
		return nil
	}
	return l.source.problem(l.lines[0], "every task is already ticked, so there is nothing to run", "write [ ] in the box of each task that should run")
}

// uniqueIDs keeps the first use of each of the list's own ids, numbers its repeats, and names other tasks by their position.
func uniqueIDs(tasks []*box) []string {
	ids, uses := make([]string, len(tasks)), map[string]int{}
	for i, task := range tasks {
		ids[i] = task.id
		if spec.CheckID(task.id) != nil {
			ids[i] = fmt.Sprintf("task-%d", i+1)
		}
		key := strings.ToLower(ids[i])
		if uses[key]++; uses[key] > 1 {
			ids[i] += fmt.Sprintf("-%d", uses[key]) // no id of a list has this form
		}
	}
	return ids
}

// source is the list's text, and what there is to say about it.
type source struct {
	name, text string
	warnings   []*spec.Problem
}

func (s *source) warn(line int, format string, args ...any) {
	s.warnings = append(s.warnings, &spec.Problem{File: s.name, Line: line, Cause: fmt.Sprintf(format, args...)})
}

func (s *source) report() (warnings []string) {
	const mostShown = 200
	slices.SortStableFunc(s.warnings, func(a, b *spec.Problem) int { return cmp.Compare(a.Line, b.Line) })
	for i, warning := range s.warnings {
		if i == mostShown {
			return append(warnings, fmt.Sprintf("%s:%d: %d more warnings start here", s.name, warning.Line, len(s.warnings)-i))
		}
		warnings = append(warnings, warning.Error())
	}
	return slices.Compact(warnings)
}

func (s *source) problem(line int, cause, fix string) error {
	return spec.ProblemAt(s.name, s.text, line, cause, fix)
}

func (s *source) noTasks() error {
	const cause, fix = "the list has no tasks", `write each task as "- [ ] what to do"`
	if len(s.warnings) > 0 {
		return s.problem(s.warnings[0].Line, cause+": "+s.warnings[0].Cause, fix)
	}
	return s.problem(1, cause, fix)
}
