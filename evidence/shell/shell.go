// Package shell reads the commands of gates. It only parses them: a real bash runs them.
package shell

import (
	"errors"
	"fmt"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

func parse(command string) (*syntax.File, error) {
	return syntax.NewParser().Parse(strings.NewReader(command), "")
}

// Validate says what is wrong with a command.
func Validate(command string) error {
	file, err := parse(command)
	switch {
	case err != nil:
		return fmt.Errorf("is not valid shell: %w", err)
	case len(file.Stmts) == 0:
		return errors.New("runs nothing")
	}
	return nil
}

// stopOnFailure ends the shell with the status of the statement before it. It starts no process,
// and unlike "|| exit" it leaves errexit in force inside that statement.
const stopOnFailure = "case $? in 0) ;; *) exit ;; esac; "

// Strict returns the arguments that run the command so that it exits 0 only if every top-level
// statement does. On its own, bash -e goes on after a failed "! a" or "a && b".
func Strict(command string) ([]string, error) {
	file, err := parse(command)
	if err != nil {
		return nil, fmt.Errorf("parse the command: %w", err)
	}
	var script strings.Builder
	copied := uint(0)
	for i, statement := range file.Stmts {
		// At the start of the next statement, here-documents and line numbers stay as they are.
		if i > 0 {
			start := statement.Pos().Offset()
			script.WriteString(command[copied:start] + stopOnFailure)
			copied = start
		}
	}
	script.WriteString(command[copied:])
	return []string{"bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", "--", script.String()}, nil
}
