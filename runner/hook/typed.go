package hook

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"omk-ci/runner/prompt/mode"
)

// typed is the part of a prompt that the user typed.
type typed struct {
	text        string
	skillLoaded bool // Kimi has put a skill's text before it
}

// UnmarshalJSON takes a string, or a list of parts as Kimi sends it.
func (t *typed) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &t.text) != nil {
		var parts []struct {
			Type, Text string
			Meta       struct{ Source string } // set on a part that Kimi added
		}
		if json.Unmarshal(data, &parts) != nil {
			return errors.New("the prompt is neither a string nor a list of parts")
		}
		var texts []string
		for _, part := range parts {
			t.skillLoaded = t.skillLoaded || part.Meta.Source == "skill activation"
			if part.Type == "text" && part.Meta.Source == "" {
				texts = append(texts, part.Text)
			}
		}
		t.text = strings.Join(texts, "\n")
	}
	t.text = canonical(t.text)
	return nil
}

// missing returns the skill's instructions, unless Kimi has loaded them itself.
func (t *typed) missing(skill string) string {
	if t.skillLoaded && (strings.HasPrefix(t.text, "$"+skill) || mode.SlashCommand(t.text) == skill) {
		return ""
	}
	return instructions(skill)
}

// canonical spells /skill:NAME as /NAME, and a workflow's /NAME as $NAME.
func canonical(text string) string {
	if rest, ok := strings.CutPrefix(strings.TrimSpace(text), "/skill:"); ok {
		text = "/" + rest
	}
	if slices.Contains(mode.WorkflowNames(), mode.SlashCommand(text)) {
		return strings.Replace(text, "/", "$", 1)
	}
	return text
}
