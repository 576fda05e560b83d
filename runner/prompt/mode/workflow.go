package mode

import (
	"cmp"
	"slices"
)

// The workflows, each started by its name after a dollar sign.
const (
	DeepInterview = "deep-interview"
	Ralplan       = "ralplan"
	Ralph         = "ralph"
	Cancel        = "cancel"
)

// WorkflowNames lists the workflows in the order in which they lead to each other.
func WorkflowNames() []string { return []string{DeepInterview, Ralplan, Ralph, Cancel} }

// Workflows returns the workflows that text names, in the order of the text. Cancel beats the others.
func Workflows(text string) []string {
	words := prose(text)
	first := map[string]int{}
	var named []string
	for _, name := range WorkflowNames() {
		for at := range occurrences(words, "$"+name) {
			first[name], named = at, append(named, name)
			break
		}
	}
	if slices.Contains(named, Cancel) {
		return []string{Cancel}
	}
	slices.SortFunc(named, func(a, b string) int { return cmp.Compare(first[a], first[b]) })
	return named
}
