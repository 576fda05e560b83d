package reach

import (
	"encoding/json"
	"io/fs"
	"path"
	"slices"
	"strings"

	"omk-ci/evidence/glob"
)

func (t *tracer) packageManager(s *scope, tool string, args []string) {
	if end := slices.Index(args, "--"); end >= 0 && !slices.Contains(args[:end], "exec") {
		args = args[:end]
	}
	dirFlags, filterFlags := []string{"--prefix", "-C", "--dir", "--cwd"}, []string{"--workspace", "--filter", "-F"}
	if tool == "npm" {
		filterFlags = append(filterFlags, "-w")
	}
	for _, dir := range values(args, dirFlags...) {
		s = s.in(dir)
	}
	words := operands(args, slices.Concat(dirFlags, filterFlags)...)
	if len(words) == 0 || s.dir == "" {
		return
	}
	everywhere := len(values(args, filterFlags...)) > 0 ||
		slices.ContainsFunc(args, func(arg string) bool {
			return slices.Contains([]string{"--workspaces", "-ws", "--ws", "-r", "--recursive"}, arg)
		})
	if words[0] == "workspace" || words[0] == "workspaces" {
		everywhere, words = true, words[min(2, len(words)-1):]
	}
	script := words[0]
	switch script {
	case "exec", "dlx", "x":
		t.tool(s, "npx", args[slices.Index(args, script)+1:])
		return
	case "ci", "install", "i":
		script = "install"
	case "t", "tst", "it", "cit", "install-test":
		script = "test"
	case "run", "run-script":
		script = words[min(1, len(words)-1)]
	}
	if everywhere {
		t.workspaceScript(s, script)
		return
	}
	// Only npm does not go on to look for a program of that name.
	if !t.packageScript(s, script) && tool != "npm" && script != "install" && script != "test" && slices.Contains(args, script) {
		t.call(s, args[slices.Index(args, script):])
	}
}

// scriptRunner follows the programs whose arguments are names of scripts.
func (t *tracer) scriptRunner(s *scope, tool string, args []string) {
	for _, word := range append(operands(args), values(args, "--target")...) {
		name, short := strings.CutPrefix(word, "npm:")
		switch {
		case tool == "turbo" || tool == "lerna" || tool == "nx":
			t.mark(path.Join(s.dir, tool+".json"), "It tells a gate which scripts to run")
			t.workspaceScript(s, word)
		case tool == "concurrently" && !short:
			t.shell(s.fork(), word)
		default:
			for script := range t.scriptsIn(t.need(s.dir, "package.json")) {
				if glob.Match([]string{strings.ReplaceAll(name, ":", "/")}, strings.ReplaceAll(script, ":", "/")) {
					t.packageScript(s, script)
				}
			}
		}
	}
}

// packageScript follows a script with its hooks, and reports whether it exists.
func (t *tracer) packageScript(s *scope, name string) bool {
	dir := t.need(s.dir, "package.json")
	scripts := t.scriptsIn(dir)
	names := []string{"pre" + name, name, "post" + name}
	if name == "install" {
		names = append(names, "prepare")
	}
	for _, script := range names {
		// A new package.json on the way up would be found first.
		for nearer := s.dir; nearer != dir; nearer = path.Dir(nearer) {
			t.Scripts[Script{nearer, script}] = true
		}
		t.Scripts[Script{dir, script}] = true
		if t.first("script", dir, script) {
			inner := newScope(dir, "")
			// `npm start | grep x` tries the product, whatever its file is called.
			inner.inspected = s.inspected && !soundsLikeChecker(name) || name == "start"
			t.shell(inner, scripts[script])
		}
	}
	return scripts[name] != ""
}

// workspaceScript follows a script in every package below the current one.
func (t *tracer) workspaceScript(s *scope, name string) {
	for _, script := range []string{"pre" + name, name, "post" + name} {
		t.Scripts[Script{AnyWorkspace, script}] = true
	}
	root := t.need(s.dir, "package.json")
	for _, depth := range []string{"*", "*/*", "*/*/*"} {
		manifests, _ := fs.Glob(t.tree, path.Join(root, depth, "package.json")) // a bad pattern matches nothing
		for _, manifest := range manifests {
			if dir := path.Dir(manifest); !isInstalled(dir) && t.scriptsIn(dir)[name] != "" {
				t.packageScript(newScope(dir, ""), name)
			}
		}
	}
}

func (t *tracer) scriptsIn(dir string) map[string]string {
	var manifest struct{ Scripts map[string]string }
	_ = json.Unmarshal([]byte(read(t.tree, path.Join(dir, "package.json"))), &manifest) // npm runs nothing from a broken file
	return manifest.Scripts
}
