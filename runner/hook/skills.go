package hook

import (
	"embed"
	"strings"

	"omk-ci/runner/prompt/mode"
)

//go:embed skills
var skillTexts embed.FS

// skillMark ends each installed skill. One without it is the user's own.
const skillMark = "<!-- Installed by omk-ci setup. Delete this line to keep your changes. -->"

func skillNames() []string { return append(mode.WorkflowNames(), mode.ListCommand) }

func skillSource(name string) string {
	text, _ := skillTexts.ReadFile("skills/" + name + ".md") // a test reads every one
	return string(text)
}

// instructions is a skill without its front matter.
func instructions(name string) string {
	_, body, _ := strings.Cut(skillSource(name), "\n---\n")
	return body
}
