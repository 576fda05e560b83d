package protect

import (
	"path"
	"slices"
	"strings"
)

// hidesFromTools is true for an ignore file whose new lines name a tracked source file, where a gate runs a tool that then passes over it.
func (in *inspection) hidesFromTools(name string) bool {
	obeying := strings.Fields("rg fd prettier biome oxlint ruff black typos deno")
	if !named(path.Base(name), ".gitignore .ignore .rgignore") || !slices.ContainsFunc(obeying, func(tool string) bool { return in.reach.Tools[tool] }) {
		return false
	}
	lines := func(text []byte) []string { return strings.Split(strings.ReplaceAll(string(text), "\r", ""), "\n") }
	old, now := lines(in.read(in.base, name)), lines(in.read(in.change, name))
	return slices.ContainsFunc(now, func(line string) bool {
		pattern := strings.TrimRight(line, "/ ")
		if pattern == "" || pattern[0] == '#' || pattern[0] == '!' || slices.Contains(old, line) {
			return false
		}
		if !strings.Contains(pattern, "/") {
			pattern = "**/" + pattern
		}
		// A line that takes a file back after it is the usual way to keep one of a kind.
		return slices.ContainsFunc(matches(in.change, path.Join(path.Dir(name), pattern)+"{,/**}"), func(file string) bool {
			isSource := path.Ext(file) != "" && !strings.HasPrefix(path.Base(file), ".")
			return isSource && !slices.ContainsFunc(now, func(back string) bool { return strings.HasPrefix(back, "!") && path.Base(back[1:]) == path.Base(file) })
		})
	})
}
