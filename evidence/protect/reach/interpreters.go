package reach

import (
	"path"
	"slices"
	"strings"
)

func (t *tracer) startShell(s *scope, args []string) {
	for len(args) > 0 && strings.HasPrefix(args[0], "-") {
		flag := args[0]
		args = args[1:]
		switch {
		case strings.HasPrefix(flag, "--") || len(args) == 0:
		case strings.Contains(flag, "n"): // only parses the file
			return
		case strings.Contains(flag, "c"):
			t.shell(s.fork(), args[0])
			return
		case strings.HasSuffix(flag, "o"):
			args = args[1:]
		}
	}
	if len(args) > 0 {
		t.run(s, s.resolve(args[0]), "shell", args[1:])
	}
}

func (t *tracer) python(s *scope, args []string) {
	at := slices.Index(args, "-m")
	if at < 0 || at+1 == len(args) || len(operands(args[:at], "-W", "-X")) > 0 {
		t.interpreter(s, "python", args, "-W", "-X")
		return
	}
	module, rest := args[at+1], args[at+2:]
	file := strings.ReplaceAll(module, ".", "/")
	switch {
	case module == "coverage" && len(rest) > 0:
		t.python(s, rest[1:])
	case module == "pytest" || module == "unittest" || !soundsLikeChecker(file):
		t.call(s, append([]string{module}, rest...))
	default:
		for _, candidate := range []string{".py", "/__init__.py", "/__main__.py"} {
			t.run(s, s.resolve(file+candidate), "python", rest)
		}
	}
}

// interpreter runs the first operand, unless the code is given inline or is only parsed.
func (t *tracer) interpreter(s *scope, language string, args []string, valued ...string) {
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case slices.Contains([]string{"-c", "-e", "-p", "-", "--eval", "--check", "-jar"}, arg):
			return
		case slices.Contains(valued, arg):
			i++
		case !strings.HasPrefix(arg, "-") && arg != "run":
			file := s.resolve(arg)
			if language == "javascript" && file != "" && path.Ext(file) == "" && !isFile(t.tree, file) {
				t.run(s, file, language, args[i+1:]) // a new file of the bare name would come first
				file += ".js"
			}
			t.run(s, file, language, args[i+1:])
			return
		}
	}
}

func (t *tracer) golang(s *scope, args []string) {
	words := operands(args, "-C", "-tags")
	for _, dir := range values(args, "-C") {
		s = s.in(dir)
	}
	if len(words) == 0 || s.dir == "" {
		return
	}
	// go tool and go run also start programs from other modules, such as linters.
	if len(words) > 1 && (words[0] == "tool" || words[0] == "run" && !strings.HasPrefix(words[1], ".") && strings.Contains(words[1], "/")) {
		name, _, _ := strings.Cut(path.Base(words[1]), "@")
		t.Tools[name] = true
		t.settings(s, name, args)
	}
	if words[0] != "run" || len(words) < 2 {
		t.need(s.dir, "go.mod", "go.work")
		return
	}
	switch target := s.resolve(words[1]); {
	case path.Ext(target) == ".go":
		t.run(s, target, "go", words[2:])
	case strings.HasPrefix(words[1], ".") && target != "" && !s.inspected && soundsLikeChecker(target):
		t.Patterns[target+"/*.go"] = runsIt
	}
}
