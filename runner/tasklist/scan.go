package tasklist

import (
	"cmp"
	"strings"
	"unicode"

	"omk-ci/evidence/plain"
)

// box is a list item that starts with a check box: a task, a group of tasks or part of a checklist.
type box struct {
	line           int
	id, text       string
	done, optional bool
	details        []detail // the lines of its list item, but for those of other boxes
	section        *section
	parent         *box // the box that it is nested in, or whose number it extends
	children       []*box
	task           int // its position among the tasks, or -1
}

type detail struct {
	line int
	text string
	code bool
}

// section is what lies under one heading, up to the next.
type section struct {
	title string
	phase *section // the ## heading above it, or itself
	notes []string // the prose before its first box
	boxed bool
}

// page is the structure of a list's Markdown. It is read line by line, for a Markdown parser
// loses boxes such as [~], and all that follow an HTML tag.
type page struct {
	*source
	title  string
	boxes  []*box
	blocks []*block
	strays []stray
}

// block is fenced code or an HTML comment.
type block struct {
	line   int
	indent int
	close  string // the fence, or the end of a comment
	lines  []string
}

// stray is a line that starts with an id but is not a box. It matters only if no box has that id.
type stray struct {
	line     int
	id, hint string
}

// item is a list item that has not ended.
type item struct {
	indent int
	owner  *box // the nearest box: the item itself, or one that holds it
	margin int  // the indent of that box
}

type scanner struct {
	page
	line       int
	section    *section
	items      []item
	block      *block
	afterBlank bool
}

const (
	commentEnd   = "-->"
	noBreakSpace = "\u00a0" // what text pasted from a web page has for a space
)

func scan(src *source) *page {
	s := scanner{source: src, section: &section{}}
	s.section.phase = s.section
	for line := range strings.Lines(src.text) {
		s.line++
		line = strings.TrimRightFunc(strings.ReplaceAll(line, noBreakSpace, " "), unicode.IsSpace)
		text := strings.TrimLeftFunc(line, unicode.IsSpace)
		if indent := width(line[:len(line)-len(text)]); s.block != nil {
			s.readBlock(indent, text)
		} else {
			s.read(indent, text)
		}
		s.afterBlank = text == ""
	}
	if s.block != nil {
		s.warn(s.block.line, "this block is never closed with %s, so nothing below it is a task", s.block.close)
	}
	return &s.page
}

func width(indentation string) (columns int) {
	const tabStop = 4
	for _, r := range indentation {
		if columns++; r == '\t' {
			columns = (columns + tabStop - 1) / tabStop * tabStop
		}
	}
	return columns
}

func (s *scanner) read(indent int, text string) {
	if text == "" {
		s.keep(0, "", false)
		return
	}
	marker, heading := itemPattern().FindString(text), headingPattern().FindStringSubmatch(text)
	// Text right below an item goes on with it, however it is indented.
	if marker != "" || heading != nil || s.afterBlank {
		s.closeItems(indent)
	}
	if parts := boxPattern().FindStringSubmatch(text[len(marker):]); marker != "" && parts != nil {
		s.addBox(indent, &box{done: strings.EqualFold(parts[1], "x"), optional: parts[2] != "", text: parts[3]})
		return
	}
	if nearBoxPattern().MatchString(plain.Text(text)) {
		s.warn(s.line, `%q looks like a task but is none: write it as "- [ ] what to do"`, text)
	}
	switch fence := fencePattern().FindStringSubmatch(text[len(marker):]); {
	case fence != nil:
		s.openBlock(indent, cmp.Or(fence[1], fence[2]))
		s.keep(indent, text, true)
	case strings.HasPrefix(text, "<!--"):
		s.openBlock(0, commentEnd)
		s.readBlock(indent, text)
	case heading != nil && len(s.items) == 0:
		s.addSection(len(heading[1]), heading[2])
	case marker != "":
		if id := idOf(text[len(marker):]); strings.HasPrefix(id, "T") {
			s.strays = append(s.strays, stray{s.line, id, "has no box"})
		}
		s.keep(indent, text, false)
		current := s.current()
		s.items = append(s.items, item{indent, current.owner, current.margin})
	default:
		s.keep(indent, text, false)
	}
}

// closeItems ends the items that a line is not inside. One stray space does not nest it.
func (s *scanner) closeItems(indent int) {
	for len(s.items) > 0 && indent < s.current().indent+2 {
		s.items = s.items[:len(s.items)-1]
	}
}

func (s *scanner) current() item {
	if len(s.items) == 0 {
		return item{}
	}
	return s.items[len(s.items)-1]
}

func (s *scanner) addBox(indent int, b *box) {
	b.line, b.id, b.section, b.parent, b.task = s.line, idOf(b.text), s.section, s.current().owner, -1
	s.boxes, s.items, s.section.boxed = append(s.boxes, b), append(s.items, item{indent, b, indent}), true
}

func idOf(text string) string {
	if parts := idPattern().FindStringSubmatch(text); parts != nil {
		return cmp.Or(parts[1], parts[2])
	}
	return ""
}

func (s *scanner) addSection(level int, title string) {
	s.section = &section{title: title, phase: s.section.phase}
	if level <= 2 {
		s.section.phase = s.section
	}
	if level == 1 && s.title == "" {
		s.title = title
	}
}

// keep files a line under the box or the heading that it describes.
func (s *scanner) keep(indent int, text string, code bool) {
	current := s.current()
	text = strings.Repeat(" ", max(0, indent-current.margin)) + text
	if current.owner != nil {
		current.owner.details = append(current.owner.details, detail{s.line, text, code})
	} else if !s.section.boxed {
		s.section.notes = append(s.section.notes, text)
	}
}

func (s *scanner) openBlock(indent int, end string) {
	s.block = &block{line: s.line, indent: indent, close: end}
	s.blocks = append(s.blocks, s.block)
}

func (s *scanner) readBlock(indent int, text string) {
	if marker := itemPattern().FindString(text); marker != "" {
		if parts := boxPattern().FindStringSubmatch(text[len(marker):]); parts != nil {
			s.strays = append(s.strays, stray{s.line, idOf(parts[3]), "is inside fenced code or a comment"})
			if indent < s.block.indent {
				s.warn(s.line, "%q is no task, for the fence of line %d is still open: close it with %s", text, s.block.line, s.block.close)
			}
		}
	}
	end := s.block.close
	if end == commentEnd {
		if strings.Contains(text, end) {
			s.block = nil
		}
		return
	}
	s.keep(indent, text, true)
	if strings.HasPrefix(text, end) && strings.Trim(text, end[:1]) == "" {
		s.block = nil
		return
	}
	s.block.lines = append(s.block.lines, text)
}
