// Package plain turns what workers and tests print into text that is only text.
package plain

import (
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
)

// Text drops terminal escapes and control characters, keeps tabs and line breaks, and is valid UTF-8.
func Text(raw string) string {
	var text strings.Builder
	raw = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.ToValidUTF8(raw, "\uFFFD"))
	// Line by line, for an unclosed escape swallows all that follows it.
	for line := range strings.Lines(raw) {
		body, ended := strings.CutSuffix(line, "\n")
		text.WriteString(strings.Map(printable, ansi.Strip(body)))
		if ended {
			text.WriteByte('\n')
		}
	}
	return text.String()
}

func printable(r rune) rune {
	if r != '\t' && unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == 0xFFFE || r == 0xFFFF {
		return -1
	}
	return r
}

// Line is Text on one line of at most width columns.
func Line(raw string, width int) string {
	return ansi.Truncate(strings.Join(strings.Fields(Text(raw)), " "), width, "…")
}
