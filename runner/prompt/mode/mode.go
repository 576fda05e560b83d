// Package mode is the keyword detector that runs and hooks share: a word in what a person wrote
// adds that mode's Markdown to the prompt.
//
// Code, reminders and tool output inside a text never trigger a mode. The package cannot tell who
// wrote a text, so callers never pass it one that a model wrote.
package mode

import (
	"slices"
	"strings"

	"omk-ci/evidence/record"
)

// The modes that change how a run plans, and the form that stands for two of them.
const (
	Ultrawork = "ultrawork"
	Team      = "team"
	Hyperplan = "hyperplan"
	Combined  = "hyperplan-ultrawork"
)

// Mode is a way of working that a keyword switches on.
type Mode struct {
	Name        string   `json:"name"`
	Label       string   `json:"label"`
	Emoji       string   `json:"emoji"`
	Description string   `json:"description"`
	Keywords    []string `json:"keywords"`
	File        string   `json:"file,omitempty"` // of a user's mode
	Disabled    bool     `json:"disabled,omitempty"`
	Text        string   `json:"text,omitempty"` // filled in by Detect
}

// Banner is the mode as reports name it.
func (m Mode) Banner() record.Mode { return record.Mode{Name: m.Name, Label: m.Label, Emoji: m.Emoji} }

// Title is the mode as one line of text names it.
func (m Mode) Title() string { return strings.TrimSpace(m.Emoji + " " + m.Name) }

// Has reports whether the named mode is among modes, by itself or inside the combined form.
func Has(modes []Mode, name string) bool {
	return slices.ContainsFunc(modes, func(m Mode) bool {
		return m.Name == name || m.Name == Combined && (name == Hyperplan || name == Ultrawork)
	})
}

// Join returns the section of a prompt that holds the modes' texts, or "" for no mode.
// The detector skips that section, so a prompt can pass through it twice.
func Join(modes []Mode) string {
	if len(modes) == 0 {
		return ""
	}
	texts := make([]string, len(modes))
	for i, m := range modes {
		texts[i] = m.Text
	}
	return "<" + sectionTag + ">\n## Active modes\n\n" + strings.Join(texts, "\n\n---\n\n") + "\n</" + sectionTag + ">\n\n---"
}

const sectionTag = "omk-modes"
