package reach

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// shell follows what parses of a script; the real shell stops at the same place.
func (t *tracer) shell(s *scope, text string) {
	for statement, err := range syntax.NewParser().StmtsSeq(strings.NewReader(text)) {
		// The iterator reports an error twice, and panics if the loop has ended in between.
		if err == nil {
			t.walk(s, statement)
		}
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
		case *syntax.FuncDecl:
			t.subshell(s, []*syntax.Stmt{node.Body}, false) // where it is called from is not known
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

// loop follows the body once for each word. A glob stays a glob, and also gives the projects that it matches.
func (t *tracer) loop(s *scope, loop *syntax.ForClause) {
	name, values := "", []string{""}
	if words, ok := loop.Loop.(*syntax.WordIter); ok {
		name = words.Name.Value
		isCount := func(word string) bool { return strings.Trim(word, "0123456789") == "" }
		if fields := slices.DeleteFunc(s.fields(words.Items), isCount); len(fields) > 0 {
			values = append(fields, t.projectsMatching(s, fields)...)
		}
	}
	for _, value := range values {
		s.variables[name] = value
		for _, statement := range loop.Do {
			t.walk(s, statement)
		}
	}
}

// projectsMatching lists the folders and manifests that globs name, by their full paths.
func (t *tracer) projectsMatching(s *scope, words []string) (found []string) {
	for _, word := range words {
		if !strings.ContainsAny(word, "*?[") {
			continue
		}
		matches, _ := fs.Glob(t.tree, s.resolve(word)) // a bad pattern matches nothing
		for _, match := range matches {
			if !isFile(t.tree, match) || slices.Contains([]string{"package.json", "Makefile", "go.mod", "Cargo.toml", "pyproject.toml"}, path.Base(match)) {
				found = append(found, path.Join(top, match)+word[len(strings.TrimRight(word, "/")):])
			}
		}
	}
	return found
}

func isShell(program string) bool {
	return slices.Contains([]string{"sh", "bash", "dash", "zsh", "ksh"}, path.Base(program))
}

// isBareShell is true for a shell that reads its script from standard input.
func isBareShell(words []string) bool {
	return len(words) > 0 && isShell(words[0]) && len(operands(words[1:])) == 0
}
