// Package prompt writes what workers are told, and reads the plain-text forms in which they answer.
//
// Text that a test or a model wrote goes into a prompt fenced and bounded. No prompt holds a line that
// reads as an answer, so a worker that only echoes its prompt has not planned, approved or given up.
package prompt

import (
	"embed"
	"fmt"
	"strings"

	"omk-ci/evidence/plain"
	"omk-ci/runner/prompt/fence"
)

// The most bytes that a prompt takes of each kind of text.
const (
	maxSummary  = 4 << 10
	maxOutput   = 12 << 10
	maxDocument = 48 << 10
	maxDiff     = 200 << 10
	maxLine     = 1000
	// maxTogether bounds all summaries, or all documents, of one prompt.
	maxTogether = 128 << 10
)

//go:embed requests
var requests embed.FS

func request(name string) string {
	text, _ := requests.ReadFile("requests/" + name + ".md") // a test reads every one
	return string(text)
}

// page builds a prompt from paragraphs. Each method skips an empty text, heading and all.
type page struct{ strings.Builder }

func (p *page) paragraph(text string) {
	if text = strings.TrimSpace(text); text == "" {
		return
	}
	if p.Len() > 0 {
		p.WriteByte('\n')
	}
	p.WriteString(text + "\n")
}

func (p *page) section(heading, text string) {
	if strings.TrimSpace(text) != "" {
		p.paragraph("## " + heading)
		p.paragraph(text)
	}
}

// Document is a file that a prompt shows.
type Document struct{ Path, Text string }

func (p *page) documents(documents []Document) {
	for _, document := range documents {
		p.section("Document: "+plain.Line(document.Path, maxLine), quote(document.Text, min(maxDocument, maxTogether/len(documents))))
	}
}

// quote fences text that is material, not instruction.
func quote(text string, limit int) string {
	if strings.TrimSpace(text) == "" {
		return ""
	}
	return fence.Wrap("text", plain.Text(shorten(text, limit)))
}

// shorten keeps both ends: a log says what ran at its start, and how that went at its end.
func shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	head, tail := text[:limit/2], text[len(text)-limit/2:]
	return fmt.Sprintf("%s\n[%d bytes left out]\n%s",
		strings.ToValidUTF8(head, ""), len(text)-len(head)-len(tail), strings.ToValidUTF8(tail, ""))
}

// bullets lists items on a line each.
func bullets(items []string) string {
	const most = 100
	var list strings.Builder
	for _, item := range items[:min(len(items), most)] {
		list.WriteString("- " + plain.Line(item, maxLine) + "\n")
	}
	if len(items) > most {
		fmt.Fprintf(&list, "- and %d more\n", len(items)-most)
	}
	return list.String()
}

// introduced puts a sentence before text, if there is any text.
func introduced(sentence, text string) string {
	if strings.TrimSpace(text) == "" {
		return ""
	}
	return sentence + "\n\n" + text
}
