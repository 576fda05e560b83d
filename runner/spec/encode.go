package spec

import (
	"bytes"

	"go.yaml.in/yaml/v4"

	"omk-ci/reporters/wording"
)

// YAML writes a spec that people can edit, and that Decode reads as the same job. It leaves out what the defaults give.
func (s *Spec) YAML() ([]byte, error) {
	short := *s
	short.Defaults, short.Tasks = s.Defaults.under(builtIn()), nil
	for _, task := range s.Tasks {
		short.Tasks = append(short.Tasks, task.under(s.Defaults))
	}
	if len(s.Tasks) > 0 {
		short.Defaults.Needs = nil // each task now lists them itself. Gates and waivers stay, for repairs
	}
	return EncodeYAML(short)
}

// EncodeYAML writes any value in the style of a spec, for DecodeYAML to read.
func EncodeYAML(value any) ([]byte, error) {
	var document yaml.Node
	if err := document.Encode(value); err != nil {
		return nil, err
	}
	quoteCommands(&document)
	text, err := yaml.Dump(&document, yaml.WithIndent(2), yaml.WithCompactSeqIndent(false), yaml.WithLineWidth(-1))
	return bytes.ReplaceAll(text, []byte("##["), []byte(`##\x5b`)), err
}

// quoteCommands puts text that a CI log would take for a command on one line, where it can be escaped.
func quoteCommands(node *yaml.Node) {
	if wording.Disarm(node.Value) != node.Value {
		node.Style = yaml.DoubleQuotedStyle
	}
	for _, child := range node.Content {
		quoteCommands(child)
	}
}
