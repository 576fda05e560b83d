package main

import (
	"fmt"
	"io"
	"os"

	"omk-ci/reporters"
	"omk-ci/reporters/console"
	"omk-ci/reporters/github"
)

// jsonFlag is embedded by every command that prints data.
type jsonFlag struct {
	JSON bool `help:"Print JSON."`
}

func printJSON(value any) error { return reporters.WriteJSON(os.Stdout, value) }

// printSafely is for text that may quote a spec or a server, which a CI runner must not obey.
func printSafely(out io.Writer, text string) { fmt.Fprintln(console.NewSafeWriter(out), text) }

// warn tells of a problem that leaves the exit code as it is.
func warn(problem string) {
	if github.InActions() {
		github.CurrentStep(os.Stderr).Warn(problem)
	} else {
		printSafely(os.Stderr, "omk-ci: "+problem)
	}
}

func warnOf(err error) {
	if err != nil {
		warn(err.Error())
	}
}

// workflowStep keeps workflow commands out of JSON.
func workflowStep(asJSON bool) github.Step {
	if asJSON {
		return github.CurrentStep(os.Stderr)
	}
	return github.CurrentStep(os.Stdout)
}

// refuse shows bad input on the page of a workflow run too, and returns it.
func refuse(err error) error {
	warnOf(github.CurrentStep(os.Stderr).ReportText("No verdict: the input was refused", err.Error(), true))
	return err
}
