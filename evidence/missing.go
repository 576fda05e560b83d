package evidence

import (
	"regexp"
	"strings"

	"omk-ci/evidence/plain"
	"omk-ci/evidence/record"
)

const (
	exitNotFound   = 127
	missingProgram = "the command needs a program that is not installed: "
)

// MissingProgram names the program whose absence failed a gate, or returns "".
func MissingProgram(outcome record.Outcome) string {
	_, program, _ := strings.Cut(outcome.Detail, missingProgram)
	return program
}

// NotFound names the program that a command lacked, by the complaints of bash, dash and env, or returns "".
func NotFound(exitCode int, printed string) string {
	if exitCode != exitNotFound {
		return ""
	}
	complaint := regexp.MustCompile(`(?m)([^\s:'‘’]+)['’]?: (?:command not found|not found|No such file or directory)$`)
	if all := complaint.FindAllStringSubmatch(printed, -1); all != nil {
		return all[len(all)-1][1]
	}
	return ""
}

// MissingDependency returns the line in which a toolchain says that it lacks a package, or "".
func MissingDependency(output string) string {
	signs := regexp.MustCompile(`(?im)^.*(: (command )?not found$|no module named|cannot load such file|` +
		`cannot find (module|package)|ERR_MODULE_NOT_FOUND|failed to (load url|resolve import)|` +
		`module lookup disabled|no required module provides|missing go\.sum entry|go\.mod requires go >=|toolchain not available|` +
		`go: .*(dial tcp|reading https?:)|\.go:\d+:\d+: .*(dial tcp|reading https?:|Get "https?:)|` +
		`failed to (download|get \x60)|no matching package named|rustup could not choose|unresolved import|(undeclared|unlinked|find) crate|` +
		`could not resolve dependencies|could not be resolved|package \S+ does not exist|unsupported class file).*$`)
	return plain.Line(signs.FindString(output), detailWidth)
}
