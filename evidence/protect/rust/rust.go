// Package rust separates a Rust file's inline tests from its code.
//
// It reads tokens, not grammar: enough to find the items under #[cfg(test)] or #[test] and the
// modules that hold them, whatever strings and comments say.
package rust

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// item is a test item with all of its attributes, or the place where a block closes.
type item struct {
	scope      string // the headers of the blocks around it
	start, end int
}

// Tests returns the text of a file's test items, in order.
func Tests(source string) (texts []string) {
	tests, _ := scan(source)
	for _, test := range tests {
		texts = append(texts, source[test.start:test.end])
	}
	return texts
}

// Modules names the modules that a file's code, as opposed to its tests, loads from other files.
func Modules(source string) (names []string) {
	declaration := regexp.MustCompile(`(?m)^(?:pub(?:\([^)]*\))?\s+)?mod\s+(\w+)\s*;`)
	for _, match := range declaration.FindAllStringSubmatch(mask(Graft(source, "")), -1) {
		names = append(names, match[1])
	}
	return names
}

// Declares reports whether a file has a module of this name, inline or not.
func Declares(source, module string) bool {
	return regexp.MustCompile(`\bmod\s+` + module + `\b`).MatchString(mask(source))
}

// TestNames lists the functions in a file's test items.
func TestNames(source string) (names []string) {
	for _, match := range regexp.MustCompile(`\bfn\s+(\w+)`).FindAllStringSubmatch(mask(strings.Join(Tests(source), "\n")), -1) {
		names = append(names, match[1])
	}
	return names
}

// IsPlaceholder reports whether the tests are only the one that cargo init writes.
func IsPlaceholder(tests []string) bool {
	return len(tests) == 1 && strings.Join(strings.Fields(tests[0]), "") ==
		"#[cfg(test)]modtests{usesuper::*;#[test]fnit_works(){letresult=add(2,2);assert_eq!(result,4);}}"
}

// Graft returns code with its test items replaced by those of donor. Each goes to the end of the
// module that held it, or to the end of the file if that module is gone.
func Graft(code, donor string) string {
	own, _ := scan(code)
	for _, test := range slices.Backward(own) {
		code = code[:test.start] + code[test.end:]
	}
	code = strings.TrimRight(code, "\n") + "\n"
	grafts, _ := scan(donor)
	for _, test := range grafts {
		_, closings := scan(code)
		at, ok := closings[test.scope]
		if !ok {
			at = len(code)
		}
		code = code[:at] + "\n" + donor[test.start:test.end] + "\n" + code[at:]
	}
	return code
}

var testAttribute = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^#\[(?:cfg\((?:test|all\((?:.*,)?test(?:,.*)?\))\)|(?:\w+::)*(?:test|rstest)(?:\(.*\))?)\]$`)
})

// scan finds the test items, and where each block closes.
func scan(source string) (tests []item, closings map[string]int) {
	masked := mask(source)
	closings = map[string]int{}
	var scopes []string
	start := -1 // of the current item
	for i := 0; i < len(masked); i++ {
		if start < 0 && !isSpace(masked[i]) {
			start = i
		}
		switch masked[i] {
		case '#':
			open := i + 1 + strings.IndexFunc(masked[i+1:]+".", func(r rune) bool { return r != '!' && r != ' ' })
			if open >= len(masked) || masked[open] != '[' {
				continue
			}
			end := closing(masked, open)
			if strings.Contains(masked[i:open], "!") {
				start = -1 // an inner attribute belongs to the module
			} else if holdsItems(scopes) && testAttribute().MatchString(strings.Join(strings.Fields(masked[i:end]), "")) {
				if itemEnd, ok := endOfItem(masked, end); ok {
					tests = append(tests, item{strings.Join(scopes, "/"), start, itemEnd})
					start, end = -1, itemEnd
				}
			}
			i = end - 1
		case '{':
			scopes = append(scopes, header(masked[start:i]))
			start = -1
		case '}':
			if len(scopes) > 0 {
				closings[strings.Join(scopes, "/")] = i
				scopes = scopes[:len(scopes)-1]
			}
			start = -1
		case ';':
			start = -1
		}
	}
	return tests, closings
}

// header names a block by its text from the keyword on, so that attributes and visibility may change.
func header(text string) string {
	words := strings.Fields(text)
	at := slices.IndexFunc(words, func(word string) bool {
		return word == "fn" || word == "mod" || word == "impl" || strings.HasPrefix(word, "impl<")
	})
	return strings.Join(words[max(at, 0):], " ")
}

// holdsItems is false inside a function or a type, where #[cfg(test)] marks a statement or a field.
func holdsItems(scopes []string) bool {
	return !slices.ContainsFunc(scopes, func(scope string) bool {
		return !strings.HasPrefix(scope, "mod ") && !strings.HasPrefix(scope, "impl")
	})
}

// endOfItem finds the semicolon or the closing brace that ends the item.
func endOfItem(masked string, from int) (int, bool) {
	for i := from; i < len(masked); i++ {
		switch masked[i] {
		case '(', '[':
			i = closing(masked, i) - 1
		case '{':
			end := closing(masked, i)
			if rest := strings.TrimLeft(masked[end:], " "); strings.HasPrefix(rest, ";") {
				end = len(masked) - len(rest) + 1
			}
			return end, true
		case ';':
			return i + 1, true
		case '}':
			return 0, false
		}
	}
	return 0, false
}

// closing returns the position after the bracket that closes the one at open.
func closing(masked string, open int) int {
	depth := 0
	for i := open; i < len(masked); i++ {
		switch masked[i] {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return len(masked)
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }
