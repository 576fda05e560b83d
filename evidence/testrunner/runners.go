// Package testrunner gets a report out of a command that runs tests, without changing the command.
//
// Reading the command tells which runners it may reach. Probes in its environment then make each
// runner that really starts write its results aside, so a runner behind make or a script is seen too.
package testrunner

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"omk-ci/evidence/testreport"
)

// runner is one family of test runners.
type runner struct {
	name string // also its folder of probes, and of reports
	// starts matches a call, as " program arg arg ", that runs tests, unless idle matches it too.
	// The probes use idle as well, so it keeps to what Go, bash, Python and JavaScript read alike.
	starts, idle string
	programs     []string // that a call starts with
	shim         string   // the program that a probe of the same name stands in for
	env          func(probes, reports string, getenv func(string) string) []string
	parse        testreport.Parser // of the *.out files that its probes write
	junit        string            // a glob of JUnit files that it writes into the workspace unasked
}

func runners() []runner {
	return []runner{
		{
			name: "go", programs: []string{"go"}, shim: "go", parse: testreport.GoTest,
			starts: `^ go (-C[ =][^ ]+ )?test `,
			idle:   ` --?(test[.])?(c|n|h|help|list|bench|fuzz|run[ =].[$])[ =]`,
		},
		{
			name: "cargo", programs: []string{"cargo"}, shim: "cargo", parse: testreport.Cargo,
			starts: `^ cargo ([-+][^ ]+ )*(test|t) `,
			idle:   ` (--no-run|--list|--help|-h|--format|--message-format)[ =]`,
		},
		{
			name: "pytest", programs: []string{"pytest", "pytest-3", "py.test"}, env: pytestEnv, parse: testreport.Journal,
			starts: `^ py`,
			idle:   ` (--collect-?only|--co|--version|-V|--help|-h|--fixtures|--markers|--setup-only|--setup-plan) `,
		},
		{
			name: "node", programs: []string{"jest", "vitest", "node", "tsx"}, shim: "node", env: nodeEnv, parse: testreport.Journal,
			starts: `^ (jest|vitest|(node|tsx)( -[^ ]+( [^- ][^ ]*)?)* --test) `,
			idle:   `^ vitest (list|bench|init) | (--listTests|--showConfig|--clearCache|--version|--help|-h) `,
		},
		{
			name: "maven", programs: []string{"mvn", "mvnw"}, junit: "**/target/{surefire,failsafe}-reports/TEST-*.xml",
			starts: ` (test|verify|integration-test|surefire:test) `,
			idle:   ` -D(skipTests|maven[.]test[.]skip)(=true)? `,
		},
	}
}

// runnerOf finds the family of a program.
func runnerOf(program string) (runner, bool) {
	for _, r := range runners() {
		if slices.Contains(r.programs, path.Base(program)) {
			return r, true
		}
	}
	return runner{}, false
}

// classify tells a call that runs tests from one that only lists or builds them, and both from any other.
func (r runner) classify(words []string) (testing, idle bool) {
	call := " " + path.Base(words[0]) + " " + strings.Join(words[1:], " ") + " "
	if !regexp.MustCompile(r.starts).MatchString(call) {
		return false, false
	}
	idle = regexp.MustCompile(r.idle).MatchString(call)
	return !idle, idle
}

// pytestEnv offers the plugin as an installed package. A command that sets its own PYTHONPATH loses
// it without an error, and then writes JUnit: one file for each folder, since pytest expands $PWD.
func pytestEnv(probes, reports string, getenv func(string) string) []string {
	return []string{
		"PYTHONPATH=" + strings.TrimPrefix(getenv("PYTHONPATH")+":"+probes, ":"),
		"PYTEST_ADDOPTS=" + getenv("PYTEST_ADDOPTS") + ` "--junitxml=` + reports + `/$PWD/junit.xml"`,
	}
}

func nodeEnv(probes, _ string, getenv func(string) string) []string {
	return []string{"NODE_OPTIONS=" + getenv("NODE_OPTIONS") + ` --require "` + probes + `/preload.cjs"`}
}
