package prompt

import (
	"cmp"
	"slices"
	"strings"

	"omk-ci/runner/prompt/fence"
)

// GaveUp finds the last line outside fenced code that starts with "GIVE UP:", also in bold.
func GaveUp(summary string) (reason string, ok bool) {
	for line := range strings.Lines(fence.Replace(summary, "")) {
		words, found := strings.CutPrefix(strings.TrimLeft(line, " \t*_"), "GIVE UP")
		if words, colon := strings.CutPrefix(strings.TrimLeft(words, "*_"), ":"); found && colon {
			reason, ok = cmp.Or(strings.Trim(words, " \t\r\n*"), "no reason given"), true
		}
	}
	return reason, ok
}

// LastFence returns the body of the last fenced block in one of the languages, or in any if none is given.
// The language "" is a block that names none.
func LastFence(answer string, languages ...string) (string, bool) {
	for _, block := range slices.Backward(fence.Blocks(answer)) {
		if len(languages) == 0 || slices.Contains(languages, block.Language) {
			return block.Body, true
		}
	}
	return "", false
}

// DocumentOf returns the Markdown document that an answer is, without the fence that a model may have put around it.
// It ends in one line break, unless it is empty.
func DocumentOf(answer string) string {
	document := strings.TrimSpace(answer)
	if lines := strings.Split(document, "\n"); len(lines) > 1 {
		document = strings.TrimSpace(strings.Join(unwrap(lines), "\n"))
	}
	if document == "" {
		return ""
	}
	return document + "\n"
}

// unwrap pairs the first fence with the last, because models nest fences of the same length.
// A fence after a heading or a list item belongs to the document.
func unwrap(lines []string) []string {
	for first, line := range lines {
		opening, ok := fence.Parse(line)
		if !ok && !strings.HasPrefix(line, "#") && !strings.HasPrefix(line, "- ") {
			continue
		}
		markdown := opening.Language == "markdown" || opening.Language == "md"
		for last := len(lines) - 1; ok && last > first; last-- {
			closing, isFence := fence.Parse(lines[last])
			whole := first == 0 && last == len(lines)-1
			if isFence && closing.Closes(opening) && (markdown || whole) {
				return lines[first+1 : last]
			}
		}
		break
	}
	return lines
}
