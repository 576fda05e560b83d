package reach

import (
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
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

// shell follows what parses of a script; the real shell stops at the same place.
func (t *tracer) shell(s *scope, text string) {
	for statement, err := range syntax.NewParser().StmtsSeq(strings.NewReader(text)) {
		if err != nil {
			return
		}
		t.walk(s, statement)
	}
}

func (t *tracer) walk(s *scope, root syntax.Node) {
	syntax.Walk(root, func(node syntax.Node) bool {
		if t.steps++; t.steps > maxSteps {
			return false
		}
		switch node := node.(type) {
		case *syntax.Stmt:
			return t.redirected(s, node)
		case *syntax.BinaryCmd:
			return t.piped(s, node)
		case *syntax.Subshell:
			t.subshell(s, node.Stmts, s.inspected)
		case *syntax.CmdSubst:
			t.subshell(s, node.Stmts, true)
		case *syntax.ProcSubst:
			t.subshell(s, node.Stmts, true)
		case *syntax.Assign:
			if node.Name != nil && node.Value != nil {
				s.variables[node.Name.Value], _ = expand.Literal(s.expansion(), node.Value) // unknown is empty
			}
			return true
		case *syntax.ForClause:
			t.loop(s, node)
		case *syntax.CallExpr:
			t.call(s, s.fields(node.Args))
			return true
		default:
			return true
		}
		return false
	})
}

func (t *tracer) subshell(s *scope, statements []*syntax.Stmt, inspected bool) {
	child := s.fork()
	child.inspected = inspected
	for _, statement := range statements {
		t.walk(child, statement)
	}
}

// redirected handles `sh < script` and `program > file`. It reports whether the walk should go on.
func (t *tracer) redirected(s *scope, statement *syntax.Stmt) bool {
	for _, redirect := range statement.Redirs {
		target := strings.Join(s.fields([]*syntax.Word{redirect.Word}), " ")
		words := s.command(statement)
		switch {
		case redirect.Op == syntax.RdrIn && isBareShell(words):
			t.call(s, append(words, target))
		case redirect.Op == syntax.RdrOut && redirect.N == nil && statement.Cmd != nil &&
			!strings.HasPrefix(target, "/dev/") && path.Ext(target) != ".log":
			before := s.inspected
			s.inspected = true
			t.walk(s, statement.Cmd)
			s.inspected = before
			return false
		}
	}
	return true
}

// piped reports whether the walk should go on, as it does for && and ||.
func (t *tracer) piped(s *scope, pipe *syntax.BinaryCmd) bool {
	if pipe.Op != syntax.Pipe && pipe.Op != syntax.PipeAll {
		return true
	}
	writer, reader := s.command(pipe.X), s.command(pipe.Y)
	if len(writer) == 2 && writer[0] == "cat" && isBareShell(reader) {
		t.call(s, append(reader, writer[1]))
	}
	onlyShown := len(reader) > 0 && slices.Contains([]string{"tee", "cat", "head", "tail"}, reader[0])
	t.subshell(s, []*syntax.Stmt{pipe.X}, s.inspected || !onlyShown)
	t.subshell(s, []*syntax.Stmt{pipe.Y}, s.inspected)
	return false
}

// loop follows the body once for each word. A glob stays a glob.
func (t *tracer) loop(s *scope, loop *syntax.ForClause) {
	name, values := "", []string{""}
	if words, ok := loop.Loop.(*syntax.WordIter); ok {
		name = words.Name.Value
		if fields := s.fields(words.Items); len(fields) > 0 {
			values = fields
		}
	}
	for _, value := range values {
		s.variables[name] = value
		for _, statement := range loop.Do {
			t.walk(s, statement)
		}
	}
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

func isShell(program string) bool {
	return slices.Contains([]string{"sh", "bash", "dash", "zsh", "ksh"}, path.Base(program))
}

// isBareShell is true for a shell that reads its script from standard input.
func isBareShell(words []string) bool {
	return len(words) > 0 && isShell(words[0]) && len(operands(words[1:])) == 0
}
