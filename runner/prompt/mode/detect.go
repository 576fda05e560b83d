package mode

import (
	"iter"
	"slices"
	"strings"
	"unicode"
)

// ListCommand lists the modes inside Kimi, or names one: /mythic KEYWORD.
const ListCommand = "mythic"

// Detect returns the modes that text asks for, each once and in catalog order, worded for the agent.
// A planner gets only team: the others would tell it to do the work.
func (c *Catalog) Detect(text string, who Agent) []Mode {
	if command := SlashCommand(text); command != "" && command != ListCommand && c.find(command) == nil {
		return nil
	}
	words := prose(text)
	combined := !c.find(Combined).Disabled && c.mentionsTogether(words)
	var found []Mode
	for _, m := range c.modes {
		var wanted bool
		switch m.Name {
		case Combined:
			wanted = combined
		case Team:
			wanted = mentions(words, []string{"team mode", "team-mode", "team_mode", "teammode"}) ||
				SlashCommand(text) == Team || mentions(words, []string{"/mythic team"})
		case Ultrawork, Hyperplan:
			wanted = !combined && mentions(words, m.Keywords)
		default:
			wanted = mentions(words, m.Keywords)
		}
		if !wanted || m.Disabled || who.plans() && m.Name != Team {
			continue
		}
		if m.Text = c.text(m, who); !alreadyAdded(text, m) {
			found = append(found, m)
		}
	}
	return found
}

// alreadyAdded looks only at an earlier Join: a short mode's text may also be part of a request.
func alreadyAdded(text string, m Mode) bool {
	_, section, _ := strings.Cut(text, "<"+sectionTag+">")
	return strings.Contains(section, m.Text)
}

// mentionsTogether looks for a keyword of hyperplan and one of ultrawork with only white space between.
func (c *Catalog) mentionsTogether(words string) bool {
	ultrawork, hyperplan := c.find(Ultrawork).Keywords, c.find(Hyperplan).Keywords
	follows := func(first, second []string) bool {
		for _, keyword := range first {
			for at := range occurrences(words, keyword) {
				rest := strings.TrimLeft(words[at+len(keyword):], " ")
				if slices.ContainsFunc(second, func(next string) bool { return startsWithWord(rest, next) }) {
					return true
				}
			}
		}
		return false
	}
	return follows(hyperplan, ultrawork) || follows(ultrawork, hyperplan)
}

func mentions(words string, keywords []string) bool {
	for _, keyword := range keywords {
		for range occurrences(words, keyword) {
			return true
		}
	}
	return false
}

// occurrences yields each offset at which keyword stands as a whole word.
func occurrences(words, keyword string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := 0; ; at++ {
			skipped := strings.Index(words[at:], keyword)
			if skipped < 0 {
				return
			}
			at += skipped
			// buffer.hpp is a C++ header.
			joined := at > 0 && (isWordByte(words[at-1]) || keyword == "hpp" && words[at-1] == '.')
			if !joined && startsWithWord(words[at:], keyword) && !yield(at) {
				return
			}
		}
	}
}

func startsWithWord(text, word string) bool {
	rest, ok := strings.CutPrefix(text, word)
	return ok && (rest == "" || !isWordByte(rest[0]))
}

func isWordByte(b byte) bool {
	return b == '_' || '0' <= b && b <= '9' || 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z'
}

// SlashCommand returns the name, in lower case, of the command that text starts with: "fix" for
// "/fix it", and "" for "/src/a.go is slow".
func SlashCommand(text string) string {
	rest, ok := strings.CutPrefix(strings.TrimSpace(text), "/")
	if end := strings.IndexFunc(rest, unicode.IsSpace); end >= 0 {
		rest = rest[:end]
	}
	foreign := func(r rune) bool { return r > unicode.MaxASCII || r != '-' && !isWordByte(byte(r)) }
	if !ok || rest == "" || !unicode.IsLetter(rune(rest[0])) || strings.ContainsFunc(rest, foreign) {
		return ""
	}
	return strings.ToLower(rest)
}
