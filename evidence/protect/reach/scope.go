package reach

import (
	"io"
	"io/fs"
	"maps"
	"path"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// top stands for the worktree's own path, wherever a script asks for it.
const top = "/@top"

// scope is the state of one shell.
type scope struct {
	dir       string // "" once it has left the repository
	script    string // the file being run; "" for a gate's own command, a recipe or an npm script
	variables map[string]string
	inspected bool // something reads what this statement prints
}

func newScope(dir, script string) *scope {
	return &scope{dir: dir, script: script, variables: map[string]string{}}
}

func (s *scope) fork() *scope {
	child := *s
	child.variables = maps.Clone(s.variables)
	return &child
}

// in returns a copy of the scope that runs in another folder.
func (s *scope) in(dir string) *scope {
	child := s.fork()
	child.dir = s.resolve(dir)
	return child
}

// resolve turns a word into a path from the top of the repository, or "" if it lies outside.
func (s *scope) resolve(word string) string {
	name := path.Join(s.dir, word)
	if rest, ok := strings.CutPrefix(word, top); ok {
		name = path.Join(".", rest)
	} else if word == "" || s.dir == "" || path.IsAbs(word) {
		return ""
	}
	if !fs.ValidPath(name) {
		return ""
	}
	return name
}

func (s *scope) variable(name string) string {
	switch name {
	case "PWD":
		return path.Join(top, s.dir)
	case "0", "BASH_SOURCE":
		return path.Join(top, s.script)
	}
	return s.variables[name]
}

// command returns the words of a statement that is one plain command.
func (s *scope) command(statement *syntax.Stmt) []string {
	if call, ok := statement.Cmd.(*syntax.CallExpr); ok {
		return s.fields(call.Args)
	}
	return nil
}

func (s *scope) fields(words []*syntax.Word) (fields []string) {
	for _, word := range words {
		expanded, err := expand.Fields(s.expansion(), word)
		if err != nil {
			expanded = []string{""}
		}
		fields = append(fields, expanded...)
	}
	return fields
}

func (s *scope) expansion() *expand.Config {
	return &expand.Config{
		Env:       expand.FuncEnviron(s.variable),
		ProcSubst: func(*syntax.ProcSubst) (string, error) { return "/dev/fd/63", nil },
		CmdSubst: func(out io.Writer, substitution *syntax.CmdSubst) error {
			child := s.fork()
			for _, statement := range substitution.Stmts {
				if _, err := io.WriteString(out, child.locate(statement)); err != nil {
					return err
				}
			}
			return nil
		},
	}
}

// locate prints what the commands print by which a script finds its own folder.
func (s *scope) locate(statement *syntax.Stmt) string {
	if both, ok := statement.Cmd.(*syntax.BinaryCmd); ok && both.Op == syntax.AndStmt {
		return s.locate(both.X) + s.locate(both.Y)
	}
	words := s.command(statement)
	if len(words) == 0 {
		return ""
	}
	last := words[len(words)-1]
	switch words[0] {
	case "cd":
		s.dir = s.resolve(last)
	case "pwd":
		return s.variable("PWD")
	case "dirname":
		return path.Dir(last)
	case "realpath", "readlink":
		return last
	case "git":
		if last == "--show-toplevel" {
			return top
		}
	}
	return ""
}
