package spec

import (
	"fmt"
	"slices"
	"strings"
)

// suggest is the cure for a name that is none of the known ones.
func suggest(name string, known []string) string {
	const mostShown = 24
	if near, ok := nearest(name, known); ok {
		return fmt.Sprintf("did you mean %q?", near)
	}
	if len(known) > mostShown {
		known = append(slices.Clone(known[:mostShown]), "…")
	}
	return "use one of: " + strings.Join(known, ", ")
}

// nearest finds the known name that a typing mistake would turn into this one.
func nearest(name string, known []string) (near string, ok bool) {
	typed := []rune(strings.ToLower(name))
	best := len(typed)/3 + 1
	for _, candidate := range known {
		meant := []rune(strings.ToLower(candidate))
		if max(len(typed)-len(meant), len(meant)-len(typed)) >= best {
			continue
		}
		if distance := editDistance(typed, meant); distance < best {
			near, ok, best = candidate, true, distance
		}
	}
	return near, ok
}

// editDistance counts two swapped neighbours as one edit.
func editDistance(a, b []rune) int {
	older, last, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, last, row = last, row, older
		row[0] = i + 1
		for j := range b {
			row[j+1] = 1 + min(last[j], last[j+1], row[j])
			if a[i] == b[j] {
				row[j+1] = last[j]
			} else if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
