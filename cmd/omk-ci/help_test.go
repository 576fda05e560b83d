package main

import (
	"strings"
	"testing"

	"github.com/alecthomas/kong"
)

func TestEveryCommandHasAnExample(t *testing.T) {
	for _, command := range kong.Must(&cli{}, kong.Vars{"version": ""}).Model.Leaves(true) {
		if !strings.Contains(command.Detail, "Example") || !strings.Contains(command.Detail, "omk-ci ") {
			t.Errorf("the help of %s has no example", command.Path())
		}
	}
}
