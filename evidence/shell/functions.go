package shell

import (
	"regexp"
	"slices"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

var definition = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^\s*(?:function\s+([\w:-]+)|([\w:-]+)\s*\(\))`)
})

// Functions names the functions that a script defines. It goes by line, so it reads bats files and parts of a script too.
func Functions(script string) (names []string) {
	for _, match := range definition().FindAllStringSubmatch(script, -1) {
		names = append(names, match[1]+match[2])
	}
	return names
}

// FunctionLines holds the numbers, from 1, of the lines in a script's functions, less the named ones.
func FunctionLines(script string, except []string) map[int]bool {
	lines := map[int]bool{}
	file, err := parse(script)
	if err != nil {
		return lines
	}
	for _, statement := range file.Stmts {
		if function, ok := statement.Cmd.(*syntax.FuncDecl); ok && function.Name != nil && !slices.Contains(except, function.Name.Value) {
			for line := function.Pos().Line(); line <= function.End().Line(); line++ {
				lines[int(line)] = true
			}
		}
	}
	return lines
}
