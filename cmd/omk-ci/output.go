package main

import (
	"os"

	"omk-ci/reporters"
)

// jsonFlag is embedded by every command that prints data.
type jsonFlag struct {
	JSON bool `help:"Print JSON."`
}

func printJSON(value any) error { return reporters.WriteJSON(os.Stdout, value) }
