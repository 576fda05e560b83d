package plain

import (
	"fmt"
	"strings"
)

// List formats the first limit items and counts the rest.
func List(items []string, limit int, format func(string) string) string {
	shown := make([]string, min(len(items), limit))
	for i := range shown {
		shown[i] = format(items[i])
	}
	if more := len(items) - len(shown); more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), more)
	}
	return strings.Join(shown, ", ")
}
