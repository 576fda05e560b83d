package spec

import "go.yaml.in/yaml/v4"

// YAML writes a spec that people can edit, and that Decode reads as the same job. It leaves out what the defaults give.
func (s *Spec) YAML() ([]byte, error) {
	short := *s
	short.Defaults, short.Tasks = s.Defaults.under(builtIn()), nil
	for _, task := range s.Tasks {
		short.Tasks = append(short.Tasks, task.under(s.Defaults))
	}
	if len(s.Tasks) > 0 {
		// Each task now lists these itself.
		short.Defaults.Needs, short.Defaults.MayChange, short.Defaults.Gates = nil, nil, nil
	}
	return EncodeYAML(short)
}

// EncodeYAML writes any value in the style of a spec, for DecodeYAML to read.
func EncodeYAML(value any) ([]byte, error) {
	return yaml.Dump(value, yaml.WithIndent(2), yaml.WithCompactSeqIndent(false), yaml.WithLineWidth(-1))
}
