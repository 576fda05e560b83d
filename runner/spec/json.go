package spec

import (
	"encoding/json"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v4"
)

// jsonParser builds YAML's nodes from JSON. YAML's own parser refuses some valid JSON, such as
// the \ud83d\ude00 that many writers use for an emoji.
type jsonParser struct {
	tokens       *json.Decoder
	text         string
	offset       int
	line, column int // of the offset
}

func parseJSON(text string) (*yaml.Node, error) {
	parser := jsonParser{tokens: json.NewDecoder(strings.NewReader(text)), text: text, line: 1, column: 1}
	parser.tokens.UseNumber()
	return parser.value()
}

func (p *jsonParser) value() (*yaml.Node, error) {
	p.moveToToken()
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Style: yaml.DoubleQuotedStyle, Line: p.line, Column: p.column}
	token, err := p.tokens.Token()
	switch token {
	case json.Delim('{'):
		node.Kind = yaml.MappingNode
	case json.Delim('['):
		node.Kind = yaml.SequenceNode
	case nil:
		node.Tag = "!!null"
		return node, err
	default:
		node.Value = fmt.Sprint(token)
		return node, nil
	}
	for p.tokens.More() {
		child, err := p.value()
		if err != nil {
			return nil, err
		}
		node.Content = append(node.Content, child)
	}
	_, err = p.tokens.Token()
	return node, err
}

func (p *jsonParser) moveToToken() {
	start := len(p.text) - len(strings.TrimLeft(p.text[p.tokens.InputOffset():], " \t\r\n,:"))
	for _, r := range p.text[p.offset:start] {
		if p.column++; r == '\n' {
			p.line, p.column = p.line+1, 1
		}
	}
	p.offset = start
}
