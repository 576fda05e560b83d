package detect

import (
	"encoding/json"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"omk-ci/evidence/protect/testfile"
	"omk-ci/evidence/shell"
)

type packageJSON struct {
	Scripts              map[string]string
	Dependencies         map[string]any
	DevDependencies      map[string]any
	OptionalDependencies map[string]any
	Workspaces           json.RawMessage
	PackageManager       string
}

func readPackage(tree fs.FS, name string) (manifest packageJSON, ok bool) {
	err := json.Unmarshal([]byte(read(tree, name)), &manifest)
	return manifest, err == nil
}

// testScript leaves out the placeholder that `npm init` writes.
func (p packageJSON) testScript() string {
	if strings.Contains(p.Scripts["test"], "no test specified") {
		return ""
	}
	return strings.TrimSpace(p.Scripts["test"])
}

// packageManager holds the commands of npm, pnpm or yarn.
type packageManager struct {
	name, install, testAll string
}

func managerOf(tree fs.FS, root packageJSON) packageManager {
	declared, version, _ := strings.Cut(root.PackageManager, "@")
	choose := func(locked bool, withLock, without string) string {
		if locked {
			return withLock
		}
		return without
	}
	switch {
	case declared == "pnpm" || declared == "" && has(tree, "pnpm-lock.yaml", "pnpm-workspace.yaml"):
		return packageManager{"pnpm", "pnpm install " + choose(has(tree, "pnpm-lock.yaml"), "--frozen-lockfile", "--no-lockfile"), "pnpm -r test"}
	case has(tree, ".yarnrc.yml") || declared == "yarn" && !strings.HasPrefix(version, "1."):
		return packageManager{"yarn", choose(has(tree, "yarn.lock"), "yarn install --immutable", "yarn install --no-immutable"), "yarn workspaces foreach --all run test"}
	case declared == "yarn" || declared == "" && has(tree, "yarn.lock"):
		return packageManager{"yarn", "yarn install " + choose(has(tree, "yarn.lock"), "--frozen-lockfile", "--no-lockfile"), "yarn workspaces run test"}
	}
	install := choose(has(tree, "package-lock.json", "npm-shrinkwrap.json"), "npm ci", "npm install --no-package-lock")
	return packageManager{"npm", install, "npm test --workspaces --if-present"}
}

func node(tree fs.FS) Project {
	root, ok := readPackage(tree, "package.json")
	if !ok {
		return Project{}
	}
	manager := managerOf(tree, root)
	members := workspaces(tree, root)
	project := Project{Kind: manager.name}
	if len(root.Dependencies)+len(root.DevDependencies)+len(root.OptionalDependencies)+len(members) > 0 {
		project.Setup = []string{manager.install}
		if slices.ContainsFunc(append(members, root), packageJSON.buildsOnInstall) || has(tree, "binding.gyp") {
			project.Compiled = []string{"**/*.{js,mjs,cjs,jsx,ts,mts,cts,tsx,vue,svelte,json,css,scss,html,graphql,prisma,proto,c,cc,cpp,h,rs}"}
		}
	}
	if script := root.testScript(); script != "" {
		project.Test, project.Runner = manager.name+" test", nodeRunner(script)
	} else if slices.ContainsFunc(members, func(member packageJSON) bool { return member.testScript() != "" }) {
		project.Test = manager.testAll
	}
	return project
}

// buildsOnInstall takes any install hook for a build, but those that set up git's hooks or patch dependencies.
func (p packageJSON) buildsOnInstall() bool {
	harmless := regexp.MustCompile(`^(echo|printf) |husky|lefthook|simple-git-hooks|patch-package|only-allow|is-ci`)
	for _, hook := range []string{"install", "postinstall", "prepublish", "prepare"} {
		for _, call := range shell.Calls(p.Scripts[hook]) {
			if text := strings.Join(call.Words, " "); text != "true" && !harmless.MatchString(text) {
				return true
			}
		}
	}
	return false
}

func isNodeTest(_ fs.FS, name string) bool {
	return testfile.Language(name) == "javascript" && testfile.Is(name)
}

// nodeMisses is true unless the parent's test script names the folder, runs every workspace, or lets a runner search them all.
func nodeMisses(tree fs.FS, parent, dir string) bool {
	folder, _ := fs.Sub(tree, parent) // the name came from the tree
	root, _ := readPackage(folder, "package.json")
	script, inside := root.testScript(), strings.TrimPrefix(dir, parent+"/")
	if isWorkspace(folder, root, inside) {
		runsAll := regexp.MustCompile(`^$|workspace|\s(-ws|-r|--recursive|--filter|run)\b|\b(turbo|lerna|nx|jest|vitest)\b|--test$`)
		return parent == "." && !runsAll.MatchString(script) && !strings.Contains(script, path.Dir(inside)+"/")
	}
	return !strings.Contains(script, inside)
}

// workspaceManager names the package manager of the top, if the folder is one of its workspaces.
func workspaceManager(tree fs.FS, dir string) (name string, isMember bool) {
	root, _ := readPackage(tree, "package.json")
	return managerOf(tree, root).name, isWorkspace(tree, root, dir)
}

func isWorkspace(tree fs.FS, root packageJSON, dir string) bool {
	return slices.ContainsFunc(workspacePatterns(tree, root), func(pattern string) bool {
		matches, _ := path.Match(path.Clean(pattern), dir) // a bad pattern matches nothing
		return matches
	})
}

func workspacePatterns(tree fs.FS, root packageJSON) (patterns []string) {
	if json.Unmarshal(root.Workspaces, &patterns) != nil {
		var nested struct{ Packages []string }
		_ = json.Unmarshal(root.Workspaces, &nested) // most packages have no workspaces
		patterns = nested.Packages
	}
	for line := range strings.Lines(read(tree, "pnpm-workspace.yaml")) {
		if item, ok := strings.CutPrefix(strings.TrimSpace(line), "- "); ok {
			patterns = append(patterns, strings.Trim(item, `"' `))
		}
	}
	return patterns
}

func workspaces(tree fs.FS, root packageJSON) (members []packageJSON) {
	for _, pattern := range workspacePatterns(tree, root) {
		for _, name := range find(tree, path.Join(pattern, "package.json")) {
			if member, ok := readPackage(tree, name); ok {
				members = append(members, member)
			}
		}
	}
	return members
}

func nodeRunner(script string) string {
	words := strings.Fields(script)
	for _, runner := range []string{"vitest", "jest", "mocha", "ava"} {
		if slices.Contains(words, runner) {
			return runner
		}
	}
	if slices.Contains(words, "node") && slices.Contains(words, "--test") {
		return "node"
	}
	return ""
}
