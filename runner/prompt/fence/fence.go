// Package fence finds and writes Markdown's fenced code blocks.
package fence

import "strings"

// Block is a closed fenced block. Start and End are offsets that include its two fence lines.
type Block struct {
	Start, End int
	Language   string // lower case
	Body       string
}

// Line is a line that opens or closes a block.
type Line struct {
	Indent   int
	Marker   string // the run of backticks or tildes
	Language string // lower case
}

// Parse reports whether the line is a fence.
func Parse(line string) (Line, bool) {
	text := strings.TrimLeft(line, " \t")
	if !strings.HasPrefix(text, "```") && !strings.HasPrefix(text, "~~~") {
		return Line{}, false
	}
	info := strings.TrimLeft(text, text[:1])
	language, _, _ := strings.Cut(strings.TrimSpace(info), " ")
	found := Line{Indent: len(line) - len(text), Marker: text[:len(text)-len(info)], Language: strings.ToLower(language)}
	return found, !strings.Contains(info, "`")
}

// Closes reports whether l ends the block that opening began. A deeper fence is content,
// such as one inside a YAML block scalar.
func (l Line) Closes(opening Line) bool {
	return l.Language == "" && strings.HasPrefix(l.Marker, opening.Marker) && l.Indent < opening.Indent+4
}

// Blocks returns the closed blocks of text, in order.
func Blocks(text string) []Block {
	var (
		blocks              []Block
		opening             Line
		start, body, offset int
	)
	for line := range strings.Lines(text) {
		found, ok := Parse(line)
		next := offset + len(line)
		switch {
		case ok && opening.Marker == "":
			opening, start, body = found, offset, next
		case ok && found.Closes(opening):
			blocks = append(blocks, Block{Start: start, End: next, Language: opening.Language, Body: text[body:offset]})
			opening = Line{}
		}
		offset = next
	}
	return blocks
}

// Replace puts the filler in the place of each closed block.
func Replace(text, filler string) string {
	var kept strings.Builder
	from := 0
	for _, block := range Blocks(text) {
		kept.WriteString(text[from:block.Start] + filler)
		from = block.End
	}
	return kept.String() + text[from:]
}

// Wrap returns text as a block that nothing inside it can close.
func Wrap(language, text string) string {
	longest, run := 2, 0
	for i := range len(text) {
		if run++; text[i] != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	marker := strings.Repeat("`", longest+1)
	return marker + language + "\n" + strings.TrimRight(text, "\n") + "\n" + marker
}
