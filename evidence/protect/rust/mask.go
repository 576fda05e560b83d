package rust

import (
	"strings"
	"unicode/utf8"
)

// mask blanks comments, strings and characters, and keeps every position.
func mask(source string) string {
	masked := []byte(source)
	for i := 0; i < len(source); {
		length := opaque(source[i:])
		for j := range length {
			masked[i+j] = ' '
		}
		i += max(length, 1)
	}
	return string(masked)
}

// opaque returns the length of the comment or literal that the text starts with, or 0.
func opaque(text string) int {
	switch {
	case strings.HasPrefix(text, "\uFEFF"):
		return len("\uFEFF")
	case strings.HasPrefix(text, "//"):
		return through(text, 2, "\n")
	case strings.HasPrefix(text, "/*"):
		return blockComment(text)
	case text[0] == 'r':
		hashes := len(text) - 1 - len(strings.TrimLeft(text[1:], "#"))
		if strings.HasPrefix(text[1+hashes:], `"`) {
			return through(text, hashes+2, `"`+text[1:1+hashes])
		}
	case text[0] == '"':
		for i := 1; i < len(text); i++ {
			switch text[i] {
			case '\\':
				i++
			case '"':
				return i + 1
			}
		}
		return len(text)
	case strings.HasPrefix(text, `'\`):
		return through(text, min(3, len(text)), "'")
	case text[0] == '\'':
		// Without a closing quote it is a lifetime.
		if _, size := utf8.DecodeRuneInString(text[1:]); strings.HasPrefix(text[1+size:], "'") {
			return size + 2
		}
	}
	return 0
}

// blockComment counts depth, as Rust's comments nest.
func blockComment(text string) int {
	depth := 0
	for i := 0; i+1 < len(text); i++ {
		switch text[i : i+2] {
		case "/*":
			depth, i = depth+1, i+1
		case "*/":
			if depth, i = depth-1, i+1; depth == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}

func through(text string, from int, end string) int {
	if at := strings.Index(text[from:], end); at >= 0 {
		return from + at + len(end)
	}
	return len(text)
}
