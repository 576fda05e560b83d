package reach

import (
	"path"
	"slices"
	"strings"

	"omk-ci/evidence/shell"
)

// call follows one command.
func (t *tracer) call(s *scope, words []string) {
	if len(words) == 0 || words[0] == "" {
		t.RunsOwn = t.RunsOwn || len(words) > 0
		return
	}
	program, args := words[0], words[1:]
	for _, arg := range args {
		file, _, _ := strings.Cut(arg, "::") // pytest's way to name one test
		t.Arguments[s.resolve(strings.TrimSuffix(file, "/..."))] = true
	}
	if file := s.resolve(program); strings.Contains(program, "/") && file != "" && !isInstalled(file) {
		t.Arguments[file], t.RunsOwn = true, true
		t.run(s, file, "", args)
		return
	}
	tool := path.Base(program)
	if strings.HasPrefix(tool, "python") || tool == "pypy3" {
		tool = "python"
	}
	t.Tools[tool] = true
	switch {
	case tool == "popd" || tool == "cd" && slices.Contains(args, "-"):
		s.dir = "."
	case tool == "cd" || tool == "pushd":
		if dirs := operands(args); len(dirs) > 0 {
			s.dir = s.resolve(dirs[0])
		}
	case tool == "." || tool == "source":
		if len(args) > 0 {
			t.source(s, s.resolve(args[0]))
		}
	case tool == "eval":
		t.shell(s, strings.Join(args, " "))
	// Outside the repository, only a script with a full path leads back in.
	case s.dir != "" || isShell(tool) || tool == "python" || tool == "node":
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
		for _, dir := range values(args[:len(args)-len(inner)], "-C", "--chdir", "--directory") {
			s = s.in(dir)
		}
		t.call(s, inner)
		return
	}
	t.settings(s, tool, args)
	switch tool {
	case "sh", "bash", "dash", "zsh", "ksh":
		t.startShell(s, args)
	case "python":
		t.python(s, args)
	case "coverage":
		t.python(s, slices.Concat([]string{"-m", tool}, args))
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
		t.Tools["rustfmt"] = t.Tools["rustfmt"] || slices.Contains(args, "fmt")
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
	if rest, ok := shell.Wrapped(tool, args); ok {
		args = rest
	} else if tool != "xargs" {
		return nil, false
	}
	for len(args) > 0 && (args[0] == "" || strings.ContainsAny(args[0][:1], "-0123456789") || strings.Contains(args[0], "=")) {
		if slices.Contains([]string{"-u", "--with", "--extra", "--group", "--package", "--reporter", "-s", "--signal", "-e", "-C", "--chdir", "--directory"}, args[0]) && len(args) > 1 {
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
		flags = []string{"-r", "--require", "--import", "--loader", "--test-reporter", "--test-global-setup", "--config-file", "--experimental-config-file"}
	case "jest", "vitest", "mocha", "ava", "playwright", "eslint", "oxlint", "pytest", "tox", "mypy", "ruff", "golangci-lint", "rubocop", "rspec":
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

// taskFile marks every name under which a task runner would look for its file.
func (t *tracer) taskFile(s *scope, names ...string) {
	found := t.need(s.dir, names...)
	for _, name := range names {
		t.mark(path.Join(found, name), runsIt)
		t.mark(path.Join(s.dir, name), runsIt)
	}
}
