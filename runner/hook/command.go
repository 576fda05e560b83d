package hook

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/shell"
	"mvdan.cc/sh/v3/syntax"
)

const programName = "omk-ci"

// command is the shell command with which Kimi reaches this handler, whatever its PATH.
func (h Handler) command() (string, error) {
	program, err := os.Executable()
	if err != nil {
		return "", err
	}
	// A package manager's link on PATH outlives the version that it leads to.
	if link, err := exec.LookPath(programName); err == nil && sameFile(link, program) {
		program = link
	}
	quoted, err := syntax.Quote(program, syntax.LangPOSIX)
	if h.NoModes {
		return quoted + " hook --no-modes", err
	}
	return quoted + " hook", err
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// programOf returns the program of a command that runs an omk-ci's hook, and "" for any other command.
func programOf(command string) string {
	words, err := shell.Fields(command, nil)
	if err != nil || len(words) < 2 || words[1] != "hook" {
		return ""
	}
	self, _ := os.Executable() // for a program that was renamed
	if !strings.HasPrefix(filepath.Base(words[0]), programName) && !sameFile(words[0], self) {
		return ""
	}
	return words[0]
}

func (c config) ownHooks() []entry {
	return slices.DeleteFunc(slices.Clone(c.hooks), func(hook entry) bool { return programOf(hook.command) == "" })
}

// covers reports whether the hooks run the command on every event.
func covers(hooks []entry, command string) bool {
	return !slices.ContainsFunc(events(), func(event string) bool {
		return !slices.ContainsFunc(hooks, func(hook entry) bool { return hook.event == event && hook.command == command })
	})
}
