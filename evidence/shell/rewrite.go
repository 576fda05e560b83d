package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Word is one word of a call.
type Word struct {
	Text   string // without quotes
	Source string // as written
}

// Rewrite puts what replace returns in the place of each call's words, unless that is empty.
// Assignments before them and redirections after them stay.
func Rewrite(command string, replace func(words []Word) string) string {
	file, err := parse(command)
	if err != nil {
		return command
	}
	var script strings.Builder
	copied := uint(0)
	syntax.Walk(file, func(node syntax.Node) bool {
		call, ok := node.(*syntax.CallExpr)
		if !ok || len(call.Args) == 0 || call.Args[0].Pos().Offset() < copied {
			return true
		}
		words := make([]Word, len(call.Args))
		for i, arg := range call.Args {
			words[i] = Word{Text: literal(arg.Parts), Source: command[arg.Pos().Offset():arg.End().Offset()]}
		}
		if text := replace(words); text != "" {
			script.WriteString(command[copied:call.Args[0].Pos().Offset()] + text)
			copied = call.End().Offset()
		}
		return true
	})
	return script.String() + command[copied:]
}
