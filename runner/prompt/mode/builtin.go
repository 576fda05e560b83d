package mode

import (
	"embed"
	"strings"
)

//go:embed modes
var builtinTexts embed.FS

// builtins lists the modes in the order in which a prompt gets them. Each has a file in modes/.
func builtins() []Mode {
	return []Mode{
		{Name: Ultrawork, Label: "Ultrawork", Emoji: "⚡", Keywords: []string{"ultrawork", "ulw"},
			Description: "Explore, test first, finish everything and show proof"},
		{Name: Team, Label: "Team", Emoji: "👥", Keywords: []string{"team mode"},
			Description: "Split the work as widely as it allows"},
		{Name: Hyperplan, Label: "Hyperplan", Emoji: "🧭", Keywords: []string{"hyperplan", "hpp"},
			Description: "Have critics attack the plan before any work"},
		{Name: Combined, Label: "Hyperplan Ultrawork", Emoji: "🚀",
			Keywords: []string{"hpp ulw"}, Description: "Plan as hyperplan, then work as ultrawork"},
		{Name: "ymlsum", Label: "YAML Summary", Emoji: "📋", Keywords: []string{"ymlsum"},
			Description: "Summarise the subject as one compact YAML document"},
		{Name: "cheshe", Label: "Cheat Sheet", Emoji: "📝", Keywords: []string{"cheshe"},
			Description: "Write a one-page cheat sheet"},
		{Name: "deepaudit", Label: "Deep Audit", Emoji: "🔍", Keywords: []string{"deepaudit"},
			Description: "Rank bugs and security faults, and change no code"},
		{Name: "refacto", Label: "Refactor", Emoji: "🔧", Keywords: []string{"refacto"},
			Description: "Improve the structure, with behaviour and tests unchanged"},
		{Name: "docskurby", Label: "Docs Sync", Emoji: "📚", Keywords: []string{"docskurby"},
			Description: "Bring the documentation into line with the code"},
	}
}

func builtinText(name string, who Agent) string {
	if name == Ultrawork {
		name += "/" + who.Variant()
	}
	text, _ := builtinTexts.ReadFile("modes/" + name + ".md") // a test reads every one
	return strings.TrimSpace(string(text))
}
