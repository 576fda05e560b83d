package scaffold

import (
	_ "embed"
	"fmt"
	"regexp"
)

const (
	workflowFile = ".github/workflows/omk-ci.yml"
	placeholder  = "OWNER/omk-ci@REF"
)

//go:embed verify.yml
var verifyWorkflow string

// workflow returns the workflow that verifies pull requests. With no action, it keeps the placeholder.
func workflow(action string) (file, error) {
	text := verifyWorkflow
	if action != "" {
		if !regexp.MustCompile(`^(\./[\w./-]*|[\w.-]+/[\w./-]+@[\w./+-]+)$`).MatchString(action) {
			return file{}, fmt.Errorf("--action %q names no action\n  fix: write it as %s, or ./FOLDER for a copy in this repository", action, placeholder)
		}
		text = regexp.MustCompile(placeholder+".*").ReplaceAllLiteralString(text, action)
	}
	return file{workflowFile, []byte(text)}, nil
}
