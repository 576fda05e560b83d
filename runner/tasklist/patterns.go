package tasklist

import (
	"regexp"
	"sync"
)

const (
	space     = `[\t\p{Zs}]`
	bullet    = `(?:[-*+]|\d{1,9}[.)])`
	letterID  = `T-?\d+[A-Za-z]?(?:\.\d+)*`
	dottedID  = `\d+(?:\.\d+)+[a-z]?`
	anyID     = `(?:` + letterID + `|` + dottedID + `|\d+)`
	idOrRange = `(` + anyID + `)(?:\s*(?:[-–—~]|\.\.+|to|through)\s*(` + anyID + `))?`
	idList    = `(?:[*_` + "`" + `]*` + idOrRange + `[*_` + "`" + `]*(?:[\s,;&+/、]|and\b)*)+`
)

var (
	itemPattern    = lazy(`^` + bullet + `(?:` + space + `+|$)`)
	boxPattern     = lazy(`^\[([ xX~-])\](\*?)` + space + `+(\S.*)`)
	idPattern      = lazy(`^(?:\*\*)?(?:(` + letterID + `|` + dottedID + `)(?:[\t\p{Zs}.:*]|$)|(\d+)\.)`)
	headingPattern = lazy(`^(#{1,6})(?:` + space + `+(.*)|$)`)
	fencePattern   = lazy("^(?:(`{3,})[^`]*$|(~{3,}))")

	// A box that is misspelt, or that stands where no task can. [P] and links such as [x](url) are neither.
	nearBoxPattern = lazy(`^(?:[-*+•–—#>|\\\x60\t\p{Zs}\p{Cf}]|(?:\d+|[a-z])[.)])*(?:[\[［]` + space + `*(?:[xX~/?!>*_.oOvV-]|[^\x00-\x7f]\x{FE0F}?)?` + space + `*\\?[\]］](?:[^(\[:]|$)|[☐☑☒□])|\|\s*\[[ xX]\]\s*\|`)

	// The marks between a task's id and its words, or after the words.
	tagsPattern     = lazy(`^\S*(?:[\s*:.]*(?:\[[^\]]*\]|\(P\)))+|(?:\s*(?:\[[^\]]*\]|\(P\)))+$`)
	parallelPattern = lazy(`\[P\]|\(P\)`)
	storyPattern    = lazy(`\bUS\d+`)

	attributePattern = lazy(`^>` + space + `*([A-Za-z_]+)` + space + `*:` + space + `*(.*)`)
	dependsPattern   = lazy(`(?i:depends(?:\s+on)?|dependencies)[*_]*(:?)[*_]*\s*((?i:tasks?)\s+)?(` + idList + `)`)
	referencePattern = lazy(`\b` + idOrRange + `\b`)
	codePattern      = lazy("`([^`]+)`")
	pathPattern      = lazy(`^[^:]*/[^/:]*\.[A-Za-z][A-Za-z0-9]*$`)
	testPattern      = lazy(`^(?:(?:npm|pnpm|yarn|bun) (?:test|run)|(?:go|cargo|mvn|make) test|pytest)(?: |$)`)
	reversalPattern  = lazy(`(?i)\b(?:delet|remov|renam|mov(?:e|ing)|drop|replac|fail|red\b|not\b)`)
)

// lazy keeps the cost of compiling out of every command's start.
func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
