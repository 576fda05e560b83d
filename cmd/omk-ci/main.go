// Command omk-ci runs a goal or spec through coding agents, and lets evidence gates decide the result.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/alecthomas/kong"

	"omk-ci/runner/proc"
)

// cli lists the commands in the order of the help page.
type cli struct {
	Version kong.VersionFlag `help:"Print the version."`

	Run     runCmd     `cmd:"" help:"Run a spec, a task list or a goal to a verdict."`
	Feature featureCmd `cmd:"" help:"Write spec.md, plan.md and tasks.md for a feature, and run them."`
	Plan    planCmd    `cmd:"" help:"Check a spec, list or goal and show its graph, without running a task."`
	Verify  verifyCmd  `cmd:"" help:"Judge HEAD, whoever made it, by the final gates and protection."`
	Replay  replayCmd  `cmd:"" help:"Prove a run again from its archive, offline."`
	Batch   batchCmd   `cmd:"" help:"Try a suite of specs many times, and decide on the pass rates."`

	Runs   runsCmd   `cmd:"" help:"List the runs of this repository."`
	Status statusCmd `cmd:"" help:"Show where a run stands."`
	Logs   logsCmd   `cmd:"" help:"Print what a run's workers and gates printed."`
	Report reportCmd `cmd:"" help:"Render a run's report again."`
	Cancel cancelCmd `cmd:"" help:"Stop a live run, and wait for its reports."`
	Clean  cleanCmd  `cmd:"" help:"Remove old run folders."`

	Comment commentCmd `cmd:"" help:"Keep one comment with a run's verdict on a pull request."`
	PR      prCmd      `cmd:"" name:"pr" help:"Push a passing result, and open or update its pull request."`

	Init       initCmd       `cmd:"" help:"Write a working omk.yaml for this repository."`
	Doctor     doctorCmd     `cmd:"" help:"Check git, the spec, the sandbox, Kimi, the key and MCP servers."`
	Completion completionCmd `cmd:"" help:"Print the completion script for bash, zsh or fish."`
	Schema     schemaCmd     `cmd:"" help:"Print the JSON Schema of a spec, for editors."`
	Modes      modesCmd      `cmd:"" help:"List the keyword modes, or show what a text would trigger."`
	Setup      setupCmd      `cmd:"" help:"Install the hooks and skills for interactive Kimi."`
	Hook       hookCmd       `cmd:"" help:"Answer one hook event of Kimi, read from stdin."`
}

func main() {
	proc.Main()
	os.Exit(execute(os.Args[1:]))
}

func execute(args []string) int {
	dropEmptySettings()
	if len(args) == 0 {
		args = []string{"--help"}
	}
	parser := kong.Must(grammarFor(args),
		kong.Name("omk-ci"),
		kong.Description("Runs coding agents in parallel worktrees, and lets evidence gates decide the result."),
		kong.Vars{"version": "omk-ci " + version()},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.BindTo(context.Background(), (*context.Context)(nil)),
	)
	command, err := parser.Parse(args)
	if err = cmp.Or(err, requireUTF8(args)); err == nil {
		err = command.Run()
	}
	if _, reported := errors.AsType[exitCode](err); err != nil && !reported {
		printSafely(os.Stderr, "omk-ci: "+err.Error())
	}
	return int(exitCodeOf(err))
}

// requireUTF8 refuses what kong would silently turn into other text, and so into another gate or path.
func requireUTF8(args []string) error {
	if at := slices.IndexFunc(args, func(arg string) bool { return !utf8.ValidString(arg) }); at >= 0 {
		return fmt.Errorf(`%.80q is not UTF-8: in a command, write such a byte as $'\xe9'`, args[at])
	}
	return nil
}

// grammarFor returns a cli that has only what the first argument names, if it names anything. Reading the
// flags of all commands would take a quarter of the time of hook, which Kimi calls on every prompt.
func grammarFor(args []string) any {
	all := reflect.TypeFor[cli]()
	version, _ := all.FieldByName("Version")
	if slices.Equal(args, []string{"--version"}) {
		return reflect.New(reflect.StructOf([]reflect.StructField{version})).Interface()
	}
	for field := range all.Fields() {
		if _, isCommand := field.Tag.Lookup("cmd"); isCommand && strings.ToLower(field.Name) == args[0] {
			return reflect.New(reflect.StructOf([]reflect.StructField{version, field})).Interface()
		}
	}
	return &cli{}
}

// dropEmptySettings makes an empty variable mean "not set", as an unset Action input arrives empty.
func dropEmptySettings() {
	for _, entry := range os.Environ() {
		if name, value, _ := strings.Cut(entry, "="); value == "" && strings.HasPrefix(name, "OMK_") {
			_ = os.Unsetenv(name) // fails only for an invalid name
		}
	}
}
