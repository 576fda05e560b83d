package spec

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// keySet is the keys that a struct takes.
type keySet struct {
	names []string // in the order of the fields
	index map[string][]int
}

func keysOf(structType reflect.Type) keySet {
	keys := keySet{index: map[string][]int{}}
	for _, field := range reflect.VisibleFields(structType) {
		if name, _, _ := strings.Cut(field.Tag.Get("yaml"), ","); name != "" && name != "-" {
			keys.names, keys.index[name] = append(keys.names, name), field.Index
		}
	}
	return keys
}

// cure says what to write for a key that is not in the set. It knows what other tools call ours.
func (k keySet) cure(key string) string {
	for _, word := range []struct{ ours, theirs string }{
		{"needs", "depends_on dependson depends deps dependencies after requires"},
		{"command", "run cmd script"},
		{"prompt", "description instruction instructions"},
		{"tasks", "jobs steps"},
		{"gates", "checks verify"},
		{"id", "name"},
		{"path", "file"},
		{"pattern", "regex regexp contains"},
		{"retries", "retry max_retries maxretries attempts"},
	} {
		if k.index[word.ours] != nil && slices.Contains(strings.Fields(word.theirs), strings.ToLower(key)) {
			return fmt.Sprintf("did you mean %q?", word.ours)
		}
	}
	return suggest(key, k.names)
}
