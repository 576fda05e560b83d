package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Unknown stands in a word for what only running the command would tell.
const Unknown = "$"

// Call is one simple command.
type Call struct {
	Words    []string // leading NAME=value words included
	Optional bool     // the command can succeed without running it
	Negated  bool     // the command wants it to fail
}

// Calls lists the simple commands in the order of the text. Text that is not shell has none.
func Calls(command string) []Call {
	file, err := parse(command)
	if err != nil {
		return nil
	}
	return callsUnder(file, Call{})
}

// callsUnder gives each call below the node the flags of around.
func callsUnder(node syntax.Node, around Call) []Call {
	var calls []Call
	optional := around
	optional.Optional = true
	syntax.Walk(node, func(inner syntax.Node) bool {
		switch inner := inner.(type) {
		case *syntax.Stmt:
			if inner.Negated && inner.Cmd != nil {
				calls = append(calls, callsUnder(inner.Cmd, Call{Optional: around.Optional, Negated: !around.Negated})...)
				return false
			}
		case *syntax.BinaryCmd:
			if inner.Op == syntax.OrStmt {
				calls = slices.Concat(calls, callsUnder(inner.X, around), callsUnder(inner.Y, optional))
				return false
			}
		case *syntax.IfClause:
			calls = append(calls, callsOfIf(inner, optional)...)
			return false
		case *syntax.CaseClause, *syntax.ForClause, *syntax.WhileClause, *syntax.FuncDecl:
			if !around.Optional {
				calls = append(calls, callsUnder(inner, optional)...)
				return false
			}
		case *syntax.CallExpr:
			calls = append(calls, around.of(inner.Assigns, inner.Args))
		case *syntax.DeclClause:
			calls = append(calls, around.of(inner.Args, nil))
		}
		return true
	})
	return calls
}

// callsOfIf reads "if a; then exit 1; fi" as "! a".
func callsOfIf(clause *syntax.IfClause, around Call) []Call {
	branch := callsUnder(&syntax.Block{Stmts: clause.Then}, around)
	condition := around
	condition.Negated = around.Negated != slices.ContainsFunc(branch, Call.fails)
	calls := append(callsUnder(&syntax.Block{Stmts: clause.Cond}, condition), branch...)
	if clause.Else != nil {
		calls = append(calls, callsOfIf(clause.Else, around)...)
	}
	return calls
}

func (c Call) fails() bool {
	return slices.Equal(c.Words, []string{"false"}) || len(c.Words) == 2 && c.Words[0] == "exit" && c.Words[1] != "0"
}

func (c Call) of(assigns []*syntax.Assign, args []*syntax.Word) Call {
	for _, assign := range assigns {
		if assign.Name != nil {
			c.Words = append(c.Words, assign.Name.Value+"="+Unknown)
		}
	}
	for _, arg := range args {
		c.Words = append(c.Words, literal(arg.Parts))
	}
	return c
}

func literal(parts []syntax.WordPart) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text.WriteString(part.Value)
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			text.WriteString(literal(part.Parts))
		default:
			text.WriteString(Unknown)
		}
	}
	return text.String()
}
