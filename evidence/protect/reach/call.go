package reach

import (
	"path"
	"slices"
	"strings"
)

// call follows one command.
func (t *tracer) call(s *scope, words []string) {
	if len(words) == 0 || words[0] == "" {
		return
	}
	program, args := words[0], words[1:]
	for _, arg := range args {
		file, _, _ := strings.Cut(arg, "::") // pytest's way to name one test
		t.Arguments[s.resolve(strings.TrimSuffix(file, "/..."))] = true
	}
	if file := s.resolve(program); strings.Contains(program, "/") && file != "" && !isInstalled(file) {
		t.Arguments[file] = true
		t.run(s, file, "", args)
		return
	}
	tool := path.Base(program)
	if strings.HasPrefix(tool, "python") || tool == "pypy3" {
		tool = "python"
	}
	t.Tools[tool] = true
	switch {
	case tool == "cd" || tool == "pushd":
		if dirs := operands(args); len(dirs) > 0 {
			s.dir = s.resolve(dirs[0])
		}
	case tool == "popd":
		s.dir = "."
	case tool == "." || tool == "source":
		if len(args) > 0 {
			t.source(s, s.resolve(args[0]))
		}
	case tool == "eval":
		t.shell(s, strings.Join(args, " "))
	case s.dir != "":
		t.Roots[s.dir] = true
		t.tool(s, tool, args)
	}
}

// isInstalled is true for a program that set-up puts in the worktree, and for a build tool's wrapper.
func isInstalled(file string) bool {
	return slices.ContainsFunc(strings.Split(file, "/"), func(part string) bool {
		return slices.Contains([]string{"node_modules", ".venv", "venv", "mvnw", "gradlew"}, part)
	})
}

func (t *tracer) tool(s *scope, tool string, args []string) {
	if inner, ok := unwrap(tool, args); ok {
		t.call(s, inner)
		return
	}
	t.settings(s, tool, args)
	switch tool {
	case "sh", "bash", "dash", "zsh", "ksh":
		t.startShell(s, args)
	case "python":
		t.python(s, args)
	case "node", "nodejs", "tsx", "ts-node", "deno":
		if !slices.Contains(args, "--test") {
			t.interpreter(s, "javascript", args, "-r", "--require", "--import", "--loader", "--run")
		}
		for _, script := range values(args, "--run") {
			t.packageScript(s, script)
		}
	case "ruby", "perl", "php", "lua", "java":
		t.interpreter(s, tool, args, "-I", "-r", "-cp", "-classpath")
	case "make", "gmake":
		t.make(s, args)
	case "npm", "pnpm", "yarn", "bun":
		t.packageManager(s, tool, args)
	case "npm-run-all", "run-s", "run-p", "concurrently", "turbo", "lerna", "nx":
		t.scriptRunner(s, tool, args)
	case "go":
		t.golang(s, args)
	case "cargo":
		t.need(s.dir, "Cargo.toml")
		t.Tools["clippy"] = t.Tools["clippy"] || slices.Contains(args, "clippy")
	case "mvn", "mvnw":
		t.need(s.dir, "pom.xml")
	case "gradle", "gradlew":
		t.need(s.dir, "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts")
	case "pytest", "unittest":
		t.Missing = t.Missing || !hasPython(t.tree)
	case "jest", "vitest", "mocha":
		t.need(s.dir, "package.json")
	case "rspec":
		t.need(s.dir, "Gemfile", ".rspec", "spec")
	case "rake":
		t.taskFile(s, "Rakefile", "rakefile", "Rakefile.rb", "rakefile.rb")
		t.Patterns[path.Join(s.dir, "{rakelib,lib/tasks}/**/*.rake")] = "Rake loads this file for a gate"
	case "just":
		t.taskFile(s, "justfile", "Justfile", ".justfile")
	case "task":
		t.taskFile(s, "Taskfile.yml", "Taskfile.yaml", "taskfile.yml", "taskfile.yaml")
	}
}

// unwrap returns the command that a program such as env or npx starts.
func unwrap(tool string, args []string) ([]string, bool) {
	switch tool {
	case "bundle", "uv", "poetry", "pipenv", "pdm", "hatch":
		if len(args) == 0 || args[0] != "exec" && args[0] != "run" {
			return nil, false
		}
		args = args[1:]
	case "command":
		if slices.Contains(args, "-v") {
			return nil, false
		}
	case "env", "exec", "time", "timeout", "nice", "nohup", "stdbuf", "xargs", "xvfb-run", "npx", "bunx", "cross-env", "c8", "nyc":
	default:
		return nil, false
	}
	for len(args) > 0 && (args[0] == "" || strings.ContainsAny(args[0][:1], "-0123456789") || strings.Contains(args[0], "=")) {
		if slices.Contains([]string{"-u", "--with", "--extra", "--group", "--package", "--reporter"}, args[0]) && len(args) > 1 {
			args = args[1:]
		}
		args = args[1:]
	}
	return args, true
}

// settings marks the files that a runner's flags name as its configuration or its preloaded code.
func (t *tracer) settings(s *scope, tool string, args []string) {
	var flags []string
	switch tool {
	case "node", "tsx", "ts-node":
		flags = []string{"-r", "--require", "--import", "--loader", "--test-reporter", "--test-global-setup"}
	case "jest", "vitest", "mocha", "ava", "playwright", "eslint", "pytest", "tox", "mypy", "ruff", "golangci-lint", "rubocop", "rspec":
		flags = []string{"-c", "--config", "--config-file", "-r", "--require", "--file", "--setupFiles", "--setupFilesAfterEnv", "--globalSetup"}
	case "mvn", "mvnw", "gradle", "gradlew":
		flags = []string{"-s", "--settings", "-I", "--init-script"}
	}
	for _, value := range values(args, flags...) {
		if file := s.resolve(value); file != "" {
			for _, candidate := range candidates(file) {
				if isFile(t.tree, candidate) {
					t.checker(candidate, "A gate's command loads this file")
				}
			}
		}
	}
}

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

// taskFile marks every name under which a task runner would look for its file.
func (t *tracer) taskFile(s *scope, names ...string) {
	found := t.need(s.dir, names...)
	for _, name := range names {
		t.mark(path.Join(found, name), runsIt)
		t.mark(path.Join(s.dir, name), runsIt)
	}
}

// operands drops the flags from args, and the value of each flag in valued.
func operands(args []string, valued ...string) (words []string) {
	for i := 0; i < len(args); i++ {
		if slices.Contains(valued, args[i]) {
			i++
		} else if !strings.HasPrefix(args[i], "-") {
			words = append(words, args[i])
		}
	}
	return words
}

// values returns what is given for any of the flags, as `--flag value` or `--flag=value`.
func values(args []string, flags ...string) (found []string) {
	for i, arg := range args {
		switch flag, value, joined := strings.Cut(arg, "="); {
		case !slices.Contains(flags, flag):
		case joined:
			found = append(found, value)
		case i+1 < len(args):
			found = append(found, args[i+1])
		}
	}
	return found
}
