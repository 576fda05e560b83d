package mode

import (
	"slices"
	"strings"
)

// Agent is whom a text is for.
type Agent struct {
	Role     string `json:"role,omitempty"`
	Model    string `json:"model,omitempty"` // NAME or PROVIDER/NAME
	ReadOnly bool   `json:"-"`
}

// DefaultVariant is the wording of ultrawork that Kimi's models get.
const DefaultVariant = "default"

// Variant names the wording of ultrawork that suits the agent.
func (a Agent) Variant() string {
	model := strings.ToLower(a.Model)
	name := model[strings.LastIndexByte(model, '/')+1:]
	switch {
	case a.ReadOnly || a.plans():
		return "planner"
	case strings.Contains(name, "gpt"):
		return "gpt"
	case strings.HasPrefix(name, "gemini-"), strings.HasPrefix(model, "google/"), strings.HasPrefix(model, "google-vertex/"):
		return "gemini"
	case strings.Contains(name, "glm"):
		return "glm"
	default:
		return DefaultVariant
	}
}

func (a Agent) plans() bool {
	role := strings.ToLower(a.Role)
	words := strings.FieldsFunc(role, func(r rune) bool { return r == '_' || r == '-' || r == ' ' })
	return strings.Contains(role, "prometheus") || strings.Contains(role, "planner") || slices.Contains(words, "plan")
}
