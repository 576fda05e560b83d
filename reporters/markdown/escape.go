package markdown

import (
	"strings"
	"unicode"

	"omk-ci/evidence/plain"
	"omk-ci/reporters/wording"
)

// Code shows untrusted text as one code span, where GitHub makes no mention, link or markup of it.
func Code(raw string) string {
	text := noMarker(wording.Line(raw, wording.LineWidth))
	if text == "" {
		return ""
	}
	ticks := strings.Repeat("`", longestTicks(text)+1)
	if len(ticks) > 1 {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

// Prose shows untrusted text as a sentence: ordinary words as they are, and all others in code spans.
func Prose(raw string) string {
	var parts, odd []string
	for word := range strings.FieldsSeq(wording.Line(raw, wording.LineWidth)) {
		if ordinary(word) {
			parts, odd = append(parts, Code(strings.Join(odd, " ")), word), nil
		} else {
			odd = append(odd, word)
		}
	}
	return wording.Join(" ", append(parts, Code(strings.Join(odd, " ")))...)
}

// ordinary is true of words and small numbers. It is false of all that Markdown or GitHub could act on,
// such as "@name", "GH-26", "www.host.org" and a commit id.
func ordinary(word string) bool {
	core := strings.TrimRight(strings.TrimLeft(word, `("'`), `.,;:?)"'`)
	if core == "" || core[0] == '-' {
		return false
	}
	if strings.Trim(core, "0123456789") == "" {
		return len(core) < 7
	}
	return !strings.ContainsFunc(core, func(r rune) bool {
		return r <= unicode.MaxASCII && !unicode.IsLetter(r) && r != '-' && r != '\''
	})
}

// Block shows untrusted text in a fence that it cannot close.
func Block(raw string) string {
	text := noMarker(wording.Disarm(strings.TrimRight(plain.Text(raw), "\n")))
	fence := strings.Repeat("`", max(longestTicks(text)+1, 3))
	return fence + "text\n" + text + "\n" + fence + "\n"
}

// Row is one line of a table whose cells are already escaped.
func Row(cells ...string) string {
	var row strings.Builder
	for _, cell := range cells {
		row.WriteString("| " + strings.ReplaceAll(cell, "|", `\|`) + " ")
	}
	return row.String() + "|\n"
}

// Header starts a table.
func Header(cells ...string) string {
	return Row(cells...) + strings.Repeat("|---", len(cells)) + "|\n"
}

// noMarker breaks up HTML comments even in code, for bots search the source of a comment for their markers.
func noMarker(text string) string { return strings.ReplaceAll(text, "<!--", "<! --") }

func longestTicks(text string) int {
	longest, run := 0, 0
	for _, b := range []byte(text) {
		if run++; b != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	return longest
}
