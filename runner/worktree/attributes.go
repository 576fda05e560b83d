package worktree

import (
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
)

// attributes answers from the .gitattributes files of one tree; see gitattributes(5). Git itself would
// take a process for each reset. The zero value has no rules.
type attributes struct {
	files   treeFS
	folders sync.Map // path to []attributeRule, those of the folders above first
}

// attributeRule sets one attribute. Its value is "set", "unset", "unspecified" or the text after the equals sign.
type attributeRule struct{ pattern, name, value string }

// FollowAttributes makes slots and snapshots obey the .gitattributes files of the tree. They stay the
// same for the whole run, so that no change can alter how the tests' data is checked out.
// Call it before the first Acquire.
func (r *Repo) FollowAttributes(tree string) { r.attributes.files = treeFS{repo: r, tree: tree} }

func (a *attributes) value(file, name string) string {
	for _, rule := range slices.Backward(a.rules(path.Dir(file))) {
		if rule.name == name && doublestar.MatchUnvalidated(rule.pattern, file) {
			return rule.value
		}
	}
	return "unspecified"
}

func (a *attributes) rules(dir string) []attributeRule {
	if a.files.repo == nil {
		return nil
	}
	if known, ok := a.folders.Load(dir); ok {
		return known.([]attributeRule)
	}
	var rules []attributeRule
	if folder, _ := a.files.lookup("open", dir, false); dir != "." && folder.mode != modeSubmodule {
		rules = a.rules(path.Dir(dir))
	}
	file := path.Join(dir, ".gitattributes")
	if info, err := a.files.Lstat(file); err == nil && info.Mode().IsRegular() {
		text, _ := fs.ReadFile(a.files, file) // what cannot be read fails when it is checked out
		rules = slices.Concat(rules, parseAttributes(dir, string(text)))
	}
	a.folders.Store(dir, rules)
	return rules
}

func parseAttributes(dir, text string) (rules []attributeRule) {
	for line := range strings.Lines(strings.TrimPrefix(text, "\uFEFF")) {
		line = strings.TrimSpace(line)
		settings := strings.Fields(line)
		if len(settings) < 2 || strings.ContainsAny(line[:1], "#!") || strings.HasPrefix(line, "[attr]") {
			continue
		}
		pattern, settings := settings[0], settings[1:]
		if quoted, err := strconv.QuotedPrefix(line); err == nil && line[0] == '"' {
			pattern, _ = strconv.Unquote(quoted) // it has just parsed
			settings = strings.Fields(line[len(quoted):])
		}
		for _, setting := range settings {
			name, value := parseSetting(setting)
			rules = append(rules, attributeRule{anchor(dir, pattern), name, value})
		}
	}
	return rules
}

func parseSetting(setting string) (name, value string) {
	switch name, value, hasValue := strings.Cut(setting, "="); {
	case hasValue:
		return name, value
	case setting == "binary":
		return "text", "unset"
	case setting[0] == '-':
		return setting[1:], "unset"
	case setting[0] == '!':
		return setting[1:], "unspecified"
	}
	return setting, "set"
}

// anchor turns git's pattern in a folder into a glob from the top.
func anchor(dir, pattern string) string {
	pattern = strings.NewReplacer("{", `\{`, "}", `\}`).Replace(pattern)
	if !strings.Contains(pattern, "/") {
		pattern = "**/" + pattern
	}
	if strings.HasSuffix(pattern, "/**") {
		pattern += "/*" // for git, it does not match a file that has the folder's name
	}
	if dir == "." {
		return strings.TrimPrefix(pattern, "/")
	}
	return strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "{", `\{`, "}", `\}`).Replace(dir) + "/" + strings.TrimPrefix(pattern, "/")
}
