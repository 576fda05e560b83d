package evidence

import (
	"fmt"
	"strings"

	"omk-ci/evidence/plain"
)

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// firstFew lists names on one line.
func firstFew(names []string) string {
	const few = 5
	var shown []string
	for _, name := range names[:min(len(names), few)] {
		shown = append(shown, plain.Line(name, labelWidth))
	}
	if len(names) > few {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), len(names)-few)
	}
	return strings.Join(shown, ", ")
}
