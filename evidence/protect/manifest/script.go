package manifest

import (
	"regexp"
	"slices"
	"strings"
)

// The manifests in this file are programs. They are read by line, which sees what is written plainly.

func readGradle(text string, _ Use, into *keys) error {
	guarded := regexp.MustCompile(`(?i:\btest\b)|\bTest\b|[a-z]Test\b|\b(?:check|enabled|onlyIf|ignoreFailures|excludedTaskNames|startParameter|` +
		`dependencySubstitution|useTarget|includeBuild|flatDir|taskGraph|doFirst|actions)\b|apply\W+from|systemProp\.junit`)
	coordinate := regexp.MustCompile(`["']([\w.-]+:[\w.-]+)`)
	quoted := regexp.MustCompile(`["']([^"']+)["']`)
	var blocks []string
	for line := range strings.Lines(regexp.MustCompile(`(?m)(?:^|\s)//.*$|(?s:(?:^|\s)/\*.*?\*/)`).ReplaceAllString(text, "")) {
		// One statement a piece, so that the layout of a block makes no difference.
		for piece := range strings.Lines(strings.NewReplacer("{", "{\n", "}", "\n}\n", ";", "\n").Replace(line)) {
			piece = strings.Join(strings.Fields(piece), " ")
			place := strings.Join(append(blocks, piece), " ")
			switch {
			case piece == "":
			case piece == "}":
				blocks = blocks[:max(0, len(blocks)-1)]
			case strings.HasSuffix(piece, "{"):
				blocks = append(blocks, piece)
			case len(blocks) > 0 && slices.Contains([]string{"dependencies {", "dependencies{", "plugins {"}, blocks[len(blocks)-1]):
				if strings.Contains(piece, "files(") || strings.Contains(piece, "fileTree(") {
					into.overrides["in "+piece] = "files of the repository"
				} else if match := coordinate.FindStringSubmatch(piece); match != nil {
					into.depend(match[1], "")
				}
			case len(blocks) == 0 && (strings.HasPrefix(piece, "include ") || strings.HasPrefix(piece, "include(")):
				for _, match := range quoted.FindAllStringSubmatch(piece, -1) {
					into.members = append(into.members, strings.TrimPrefix(match[1], ":"))
				}
			case guarded.MatchString(place) && !strings.HasPrefix(place, "rootProject.name") && !strings.HasPrefix(place, "group"):
				into.set("`"+place+"`", true)
			}
		}
	}
	return nil
}

func readGemfile(text string, _ Use, into *keys) error {
	text = regexp.MustCompile(`,\s*\n`).ReplaceAllString(text, ", ")
	gem := regexp.MustCompile(`^\s*gem\b\W*([\w.-]+)`)
	location := regexp.MustCompile(`\b(path|git|github|source)["']?\s*(?::|=>)\s*["']?([^"',\s]+)`)
	block := regexp.MustCompile(`^\s*(?:path|git|github|source)\b(.*)\bdo\s*$`)
	around := ""
	for line := range strings.Lines(text) {
		if match := block.FindStringSubmatch(line); match != nil {
			around = strings.Trim(match[1], ` "'()`)
		} else if strings.TrimSpace(line) == "end" {
			around = ""
		} else if match := gem.FindStringSubmatch(line); match != nil {
			into.depend(match[1], around)
			if from := location.FindStringSubmatch(line); from != nil {
				into.depend(match[1], from[1]+" "+from[2])
			}
		}
	}
	into.guardLines(text, regexp.MustCompile(`(?:^|;)\s*(?:require|require_relative|load|eval\w*|plugin|source|class|module|def|system|ENV\[.*\] *=[^=])\b|`+
		`\b(?:at_exit|exit|File\.write)\b|\$LOAD_PATH|\$:`))
	return nil
}

// guardLines records each line that matches as a setting.
func (k *keys) guardLines(text string, guarded *regexp.Regexp) {
	for line := range strings.Lines(text) {
		line = strings.ReplaceAll(strings.Join(strings.Fields(line), " "), "'", `"`)
		if !strings.HasPrefix(line, "#") && guarded.MatchString(line) {
			k.set("`"+line+"`", true)
		}
	}
}
