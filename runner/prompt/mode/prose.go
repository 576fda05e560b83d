package mode

import (
	"strings"
	"unicode"

	"omk-ci/runner/prompt/fence"
)

// Directive starts a message that a program wrote for the model. It is never scanned, so it cannot start a loop.
const Directive = "[SYSTEM DIRECTIVE: OMK-CI]"

// gap stands where text was cut out. It is neither a word nor a space, so it joins no two words into a keyword.
const gap = "\x00"

// prose returns what a person said in text: in lower case, with each white space as a plain space,
// and without code or anything that a program put there.
func prose(text string) string {
	text = strings.ToLower(text)
	if isDirective(text) {
		return ""
	}
	for _, tag := range []string{
		sectionTag, "system-reminder", "system_reminder", "system-notice", "system",
		"hook_result", "tool_result", "tool_output", "skill-loaded", "notification",
	} {
		text = withoutElements(text, tag)
	}
	text = withoutSpans(withoutIndentedCode(fence.Replace(text, gap+"\n")))
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return ' '
		}
		return r
	}, text)
}

func isDirective(text string) bool {
	text = strings.TrimSpace(text)
	for _, keyword := range []string{"", "ulw", "ultrawork"} {
		if rest, ok := strings.CutPrefix(text, keyword); ok && strings.HasPrefix(strings.TrimSpace(rest), "[system directive:") {
			return true
		}
	}
	return false
}

// withoutElements cuts out each <tag …>…</tag>.
func withoutElements(text, tag string) string {
	var kept strings.Builder
	for {
		before, rest, opened := strings.Cut(text, "<"+tag)
		if !opened || rest == "" {
			break
		}
		if rest[0] != '>' && !unicode.IsSpace(rune(rest[0])) { // a longer name
			kept.WriteString(text[:len(text)-len(rest)])
			text = rest
			continue
		}
		_, after, closed := strings.Cut(rest, "</"+tag+">")
		if !closed {
			break
		}
		kept.WriteString(before + gap)
		text = after
	}
	return kept.String() + text
}

// withoutIndentedCode cuts out the lines that a blank line and four spaces set off from a paragraph. Below a list item they are prose.
func withoutIndentedCode(text string) string {
	var kept strings.Builder
	belowParagraph, mayBeCode := false, false
	for line := range strings.Lines(text) {
		words := strings.Fields(line)
		switch indented := strings.HasPrefix(line, "    ") || strings.HasPrefix(line, "\t"); {
		case len(words) == 0:
			mayBeCode = belowParagraph
		case indented && mayBeCode:
			line = gap + "\n"
		case !unicode.IsSpace(rune(line[0])):
			isItem := strings.Trim(words[0], "-*+0123456789.)") == ""
			belowParagraph, mayBeCode = !isItem, false
		default:
			mayBeCode = false
		}
		kept.WriteString(line)
	}
	return kept.String()
}

// withoutSpans cuts out inline code: a run of backticks, up to the next run of the same length.
func withoutSpans(text string) string {
	type run struct{ start, end, closer int }
	var runs []run
	latest := map[int]int{} // by length
	for at := 0; at < len(text); at++ {
		if text[at] != '`' {
			continue
		}
		end := len(text) - len(strings.TrimLeft(text[at:], "`"))
		if earlier, ok := latest[end-at]; ok {
			runs[earlier].closer = len(runs)
		}
		latest[end-at] = len(runs)
		runs, at = append(runs, run{start: at, end: end}), end
	}
	var kept strings.Builder
	from := 0
	for _, r := range runs {
		if r.start >= from && r.closer > 0 {
			kept.WriteString(text[from:r.start] + gap)
			from = runs[r.closer].end
		}
	}
	return kept.String() + text[from:]
}
