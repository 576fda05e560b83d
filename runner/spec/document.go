package spec

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v4"

	"omk-ci/evidence/textfile"
)

const (
	maxExpanded = 4 * textfile.MaxSize // with every alias written out
	maxItems    = 500_000              // each takes some 600 bytes before any can be looked at
	mergeKey    = "<<"
)

// parse reads one YAML or JSON document, and returns the place of its top.
func parse(name string, data []byte) (place, error) {
	text, err := textfile.Decode(name, data)
	if err != nil {
		return place{}, err
	}
	top := place{file: name, text: string(text)}
	if countItems(top.text) > maxItems {
		return place{}, top.problem("the file has more keys and list items than the limit of 500,000", "split it into smaller files")
	}
	if json.Valid(text) {
		top.node, err = parseJSON(top.text)
	} else {
		top.node, err = parseYAML(top)
	}
	if err != nil {
		return place{}, err
	}
	_, err = inspect(top, map[*yaml.Node]int{})
	return top, err
}

// countItems counts the marks that can start a key or a list item, in text too: the parser has no limit of its own.
func countItems(text string) (count int) {
	for _, mark := range []string{",", ":", "[", "- ", "-\t", "-\n", "? ", "?\t", "?\n"} {
		count += strings.Count(text, mark)
	}
	return count
}

func parseYAML(file place) (*yaml.Node, error) {
	loader, err := yaml.NewLoader(strings.NewReader(file.text))
	if err != nil {
		return nil, err
	}
	var top *yaml.Node
	for {
		var document yaml.Node
		switch err := loader.Load(&document); {
		case errors.Is(err, io.EOF) && top == nil:
			return nil, file.problem("the file is empty", "write its keys as YAML or JSON")
		case errors.Is(err, io.EOF):
			return top, nil
		case err != nil:
			return nil, syntaxProblem(file, err)
		case len(document.Content) == 0 || isNull(document.Content[0]):
		case top != nil:
			return nil, file.at(&document).problem("a second YAML document starts here", "remove the --- line, or move the rest to a file of its own")
		default:
			top = document.Content[0]
		}
	}
}

func syntaxProblem(file place, err error) error {
	syntax, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return file.problem(err.Error(), "")
	}
	mark, fix := syntax.Mark, "check the indentation, and put quotes around text that starts with a symbol or holds \": \""
	switch message := syntax.Message + syntax.ContextMsg; {
	case strings.HasPrefix(file.text, "```"):
		fix = "remove the Markdown fence around the text"
	case strings.HasPrefix(file.text, "//"):
		fix = "remove the // comment, which neither JSON nor YAML has"
	case strings.Contains(file.text, ":\u00a0"), strings.Contains(file.text, "\n\u00a0"):
		fix = "replace the no-break spaces (U+00A0) with plain ones"
	case strings.HasPrefix(file.text, "%YAML"):
		fix = "remove the %YAML line"
	case strings.Contains(message, "control char"):
		before := file.text[:max(strings.IndexFunc(file.text, func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) }), 0)]
		mark.Line, mark.Column, fix = strings.Count(before, "\n")+1, len(before)-strings.LastIndexByte(before, '\n'), "remove the invisible character here"
	case strings.Contains(message, "escape"):
		fix = "use single quotes, in which a backslash is only a backslash"
	case strings.Contains(message, "quoted scalar"):
		mark, fix = syntax.ContextMark, "close the quote that opens here"
	case strings.Contains(message, "flow"):
		fix = fmt.Sprintf("look for a missing comma, quote or bracket, from line %d on", syntax.ContextMark.Line)
	case strings.Contains(message, "alias"), strings.Contains(message, "anchor"):
		fix = "put quotes around text that starts with * or &"
	case strings.Contains(message, "tab"), strings.Contains(message, "cannot start any token"):
		fix = "indent with spaces, not tabs, and put quotes around text that starts with @, % or `"
	case strings.Contains(message, "simple key"):
		mark, fix = syntax.ContextMark, "write key: value, or start a comment with #"
	}
	return file.at(&yaml.Node{Line: mark.Line, Column: mark.Column}).problem("this is not valid YAML or JSON: "+syntax.Message, fix)
}

// inspect refuses what YAML allows but would misread or blow up, and returns the node's size with
// aliases written out. It follows no alias: sizes holds those of the anchors that have ended.
func inspect(p place, sizes map[*yaml.Node]int) (size int, err error) {
	const nodeSize = 16
	node := p.node
	if node.Kind == yaml.AliasNode {
		if size = sizes[node.Alias]; size == 0 {
			return 0, p.problem("this alias is inside the anchor that it names", "write the value out")
		}
		return size, nil
	}
	if hasOwnTag(node) {
		return 0, p.problem(`YAML reads the leading "!" as a tag, so the value would lose it`, `put quotes around the whole value, as in "! grep -r TODO src"`)
	}
	size = nodeSize + len(node.Value)
	for _, child := range node.Content {
		childSize, err := inspect(p.at(child), sizes)
		if err != nil {
			return 0, err
		}
		if size += childSize; size > maxExpanded {
			return 0, p.at(child).problem(fmt.Sprintf("with its aliases written out, the file passes the limit of %d MB", maxExpanded>>20), "use fewer aliases inside anchors")
		}
	}
	if node.Anchor != "" {
		sizes[node] = size
	}
	return size, checkKeys(p)
}

func hasOwnTag(node *yaml.Node) bool {
	standard := []string{"!!str", "!!int", "!!float", "!!bool", "!!null", "!!seq", "!!map"}
	return node.Tag == "!" || node.Style&yaml.TaggedStyle != 0 && !slices.Contains(standard, node.Tag)
}

func checkKeys(p place) error {
	if p.node.Kind != yaml.MappingNode {
		return nil
	}
	lines := map[string]int{}
	for pair := range slices.Chunk(p.node.Content, 2) {
		key := pair[0]
		if key.Kind != yaml.ScalarNode {
			return p.at(key).problem("a key must be a plain name", "put quotes around text that starts with { or [")
		}
		if line, repeated := lines[key.Value]; repeated {
			return p.at(key).problem(fmt.Sprintf("the key %q is already set on line %d", key.Value, line), "keep one of the two; a new list item starts with a dash")
		}
		lines[key.Value] = key.Line
		if key.Value == mergeKey && slices.ContainsFunc(items(pair[1]), func(n *yaml.Node) bool { return resolve(n).Kind != yaml.MappingNode }) {
			return p.at(key).problem("<< merges only keys and values", "name an anchor that holds them, as in <<: *name")
		}
	}
	return nil
}
