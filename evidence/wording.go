package evidence

import (
	"fmt"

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
	return plain.List(names, few, func(name string) string { return plain.Line(name, labelWidth) })
}
