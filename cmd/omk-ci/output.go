package main

import (
	"encoding/json"
	"os"
)

// jsonFlag is embedded by every command that prints data.
type jsonFlag struct {
	JSON bool `help:"Print JSON."`
}

func printJSON(value any) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
