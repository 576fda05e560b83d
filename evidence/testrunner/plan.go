package testrunner

import (
	"encoding/json"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"omk-ci/evidence/shell"
)

// Plan says what reading a command tells about its tests. The zero value is a plain command.
type Plan struct {
	// Certain means that the command runs tests whenever it succeeds, so no report is a failure.
	Certain  bool
	Indirect bool // it starts something that may start any runner
	uses     map[string]use
}

// use is how a command calls a runner. Where it does so in several ways, the greatest counts.
type use int

const (
	unnamed use = iota
	named       // as in "go vet" or "node tool.js"
	idles       // it only lists or builds tests
	mayTest
	tests
	negates // it wants the runner to fail, so a report would mislead
)

// Plain reports whether the command reaches no runner.
func (p Plan) Plain() bool { return !p.Indirect && len(p.uses) == 0 }

// FillsBuildCache reports whether the command runs Go's tests, whose compiled code lies outside the tree.
func (p Plan) FillsBuildCache() bool { return p.uses["go"] == tests }

// Recognise reads a command, and the package scripts and shell scripts of the tree that it calls.
func Recognise(command string, files fs.FS) Plan {
	r := reader{files: files, seen: map[string]bool{}, plan: Plan{uses: map[string]use{}}}
	r.script(command, ".", shell.Call{})
	r.plan.Certain = slices.Contains(slices.Collect(maps.Values(r.plan.uses)), tests)
	return r.plan
}

type reader struct {
	files  fs.FS
	plan   Plan
	seen   map[string]bool
	unsure bool // a call so far may end the command early, or may put a runner ahead of its probe
}

func (r *reader) script(text, dir string, around shell.Call) {
	if r.seen[dir+"\x00"+text] {
		return
	}
	r.seen[dir+"\x00"+text] = true
	for _, call := range shell.Calls(text) {
		call.Optional, call.Negated = call.Optional || around.Optional, call.Negated != around.Negated
		if len(call.Words) == 2 && call.Words[0] == "cd" {
			dir = path.Join(dir, call.Words[1])
		} else {
			r.call(call, dir)
		}
	}
}

// launchers run commands that only they can tell.
func launchers() []string {
	return strings.Fields(`make gmake just task mage rake tox nox turbo nx lerna corepack bun gotestsum xargs eval source .
		uv poetry pipenv pdm hatch`)
}

func (r *reader) call(call shell.Call, dir string) {
	if len(call.Words) == 0 {
		return
	}
	word, args := call.Words[0], call.Words[1:]
	program := strings.TrimRight(path.Base(word), "0123456789.") // python3.12
	if !strings.HasPrefix(program, "python") {
		program = path.Base(word)
	}
	family, isRunner := runnerOf(word)
	inner, isWrapper := shell.Wrapped(program, args)
	if program == "python" || program == "coverage" {
		inner, isWrapper = args, true
	}
	switch {
	case strings.Contains(word, "="):
		r.unsure = r.unsure || strings.HasPrefix(word, "PATH=")
		r.call(withWords(call, args), dir)
	case isRunner:
		r.runner(family, call)
	case isWrapper:
		r.plan.Indirect = true
		r.call(withWords(call, unwrap(inner)), dir)
	case slices.Contains([]string{"npm", "yarn", "pnpm"}, program):
		r.plan.Indirect = true
		r.packageScript(call, dir)
	case slices.Contains([]string{"sh", "bash", "dash", "zsh"}, program):
		r.plan.Indirect = true
		r.shell(call, dir)
	case strings.Contains(word, "/"):
		r.plan.Indirect = true
		r.file(path.Join(dir, word), dir, call)
	case slices.Contains(launchers(), program) || strings.Contains(word, shell.Unknown):
		r.plan.Indirect = true
	case word == "exit" || word == "return":
		r.unsure = r.unsure || len(args) == 0 || args[0] == "0"
	}
}

func withWords(call shell.Call, words []string) shell.Call {
	call.Words = words
	return call
}

// unwrap stops at any other flag, which may take a value: the probes still see what runs.
func unwrap(args []string) []string {
	for len(args) > 0 && (slices.Contains(strings.Fields("run -m -y --yes --no-install --"), args[0]) || strings.IndexAny(args[0], "0123456789") == 0) {
		args = args[1:]
	}
	return args
}

func (r *reader) runner(family runner, call shell.Call) {
	// No shim stands in for a program that is called by its path.
	probed := family.env != nil || family.shim == "" || call.Words[0] == family.shim
	how := named
	switch testing, idle := family.classify(call.Words); {
	case idle:
		how = idles
	case !testing:
	case call.Negated:
		how = negates
	case call.Optional || r.unsure || !probed:
		how = mayTest
	default:
		how = tests
	}
	r.plan.uses[family.name] = max(r.plan.uses[family.name], how)
}

func (r *reader) shell(call shell.Call, dir string) {
	for i, word := range call.Words[1:] {
		switch {
		case strings.HasPrefix(word, "-") || word == "pipefail":
		case strings.HasPrefix(call.Words[i], "-") && strings.HasSuffix(call.Words[i], "c"):
			r.script(word, dir, call)
			return
		default:
			r.file(path.Join(dir, word), dir, call)
			return
		}
	}
}

// file reads a script for the runners that it negates. Its arguments decide too much to be certain of any.
func (r *reader) file(name, dir string, call shell.Call) {
	const maxScript = 1 << 18
	if info, err := fs.Stat(r.files, name); err != nil || info.Size() > maxScript {
		return
	}
	if text, err := fs.ReadFile(r.files, name); err == nil {
		call.Optional = true
		r.script(string(text), dir, call)
	}
}

func (r *reader) packageScript(call shell.Call, dir string) {
	args := slices.DeleteFunc(slices.Clone(call.Words[1:]), func(arg string) bool {
		return slices.Contains([]string{"run", "run-script", "-s", "--silent"}, arg)
	})
	if len(args) == 0 {
		return
	}
	if args[0] == "exec" {
		r.call(withWords(call, unwrap(args[1:])), dir)
		return
	}
	// Further arguments may pick other workspaces, or turn the runner to listing its tests.
	call.Optional = call.Optional || len(args) > 1
	var manifest struct{ Scripts map[string]string }
	text, err := fs.ReadFile(r.files, path.Join(dir, "package.json"))
	if err == nil && json.Unmarshal([]byte(strings.TrimPrefix(string(text), "\uFEFF")), &manifest) == nil {
		r.script(manifest.Scripts[args[0]], dir, call)
	}
}
