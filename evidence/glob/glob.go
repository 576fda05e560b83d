// Package glob matches repository paths against the patterns that users write in specs and flags.
package glob

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Match reports whether a pattern names the path, or a folder that holds it.
// Patterns start at the top of the repository, and ** crosses folders.
func Match(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		pattern = path.Clean(pattern)
		// Equality comes first, for a name such as app/[id]/page.tsx does not match itself.
		return pattern == "." || name == pattern || strings.HasPrefix(name, pattern+"/") ||
			doublestar.MatchUnvalidated(pattern, name) ||
			!strings.Contains(path.Base(pattern), "*") && doublestar.MatchUnvalidated(pattern+"/**", name)
	})
}

// Validate says what is wrong with a pattern or a path.
func Validate(pattern string) error {
	switch clean := path.Clean(pattern); {
	case strings.TrimSpace(pattern) == "":
		return errors.New("is empty")
	case path.IsAbs(clean) || clean == ".." || strings.HasPrefix(clean, "../"):
		return errors.New("leaves the repository: write it from the top of the repository, without .. or a leading slash")
	case strings.HasPrefix(pattern, "!"):
		return errors.New("starts with !, which does not negate here: list what should match")
	case !doublestar.ValidatePattern(pattern):
		return errors.New("is not a valid glob: close each [ and {")
	}
	return nil
}
