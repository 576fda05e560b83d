package detect

import (
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"mvdan.cc/sh/v3/syntax"
)

const venvPython = ".venv/bin/python"

type pyproject struct {
	Project struct {
		Name         string
		Dependencies []string
		Extras       map[string][]string `toml:"optional-dependencies"`
	}
	Groups map[string][]any `toml:"dependency-groups"`
	Tool   struct {
		Poetry struct{ Dependencies map[string]any }
	}
}

func python(tree fs.FS) Project {
	tested := has(tree, "test_*.py", "*_test.py", "*/test_*.py", "*/*_test.py", "*/*/test_*.py", "*/*/*_test.py", "*/*/*/test_*.py")
	if !tested && !has(tree, "pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "pytest.ini") {
		return Project{}
	}
	project := Project{Kind: "python"}
	if tested || has(tree, "pytest.ini") {
		project.Runner, project.Test = "pytest", venvPython+" -m pytest"
	}
	compiles := regexp.MustCompile(`ext[_-]modules|maturin|scikit.build|mesonpy`).MatchString(read(tree, "setup.py") + read(tree, "pyproject.toml"))
	if compiles {
		project.Compiled = []string{"**/*.{c,cc,cpp,h,hpp,pyx,pxd,rs}"}
	}
	const roots = `"../../../..", "../../../../src"`
	// A .pth file makes the project import from its worktree with no build, and so with no network.
	pth := func(entries string) string {
		return `python3 -c 'import site; print(` + entries + `, sep="\n")' > "$(echo .venv/lib/*/site-packages)/worktree.pth"`
	}
	if needs := pipArguments(tree, compiles); len(needs) > 0 {
		project.Setup = []string{"python3 -m venv .venv", pth(roots), venvPython + " -m pip install --quiet pytest " + strings.Join(needs, " ")}
		return project
	}
	// The machine's packages come after the worktree, and may already hold pytest.
	project.Setup = []string{"python3 -m venv --without-pip .venv", pth(roots + ", *site.getsitepackages()")}
	if project.Test != "" {
		project.Setup = append(project.Setup,
			venvPython+" -c 'import pytest' 2>/dev/null || { python3 -m venv .venv && "+venvPython+" -m pip install --quiet pytest; }")
	}
	return project
}

// pipArguments is empty if the project needs nothing but pytest.
func pipArguments(tree fs.FS, compiles bool) (arguments []string) {
	for _, name := range find(tree, "requirements.txt", "requirements[-_]dev.txt", "requirements[-_]test.txt",
		"dev-requirements.txt", "test-requirements.txt", "requirements/dev.txt", "requirements/test.txt") {
		if slices.ContainsFunc(strings.Split(read(tree, name), "\n"), needsPip) {
			arguments = append(arguments, "-r", name)
		}
	}
	var manifest pyproject
	_ = toml.Unmarshal([]byte(read(tree, "pyproject.toml")), &manifest) // pip reports a broken file
	var extras []string
	for _, name := range []string{"test", "tests", "testing", "dev"} {
		if slices.ContainsFunc(manifest.Project.Extras[name], needsPip) {
			extras = append(extras, name)
		}
		for _, entry := range manifest.Groups[name] {
			if requirement, ok := entry.(string); ok && needsPip(requirement) {
				if quoted, err := syntax.Quote(requirement, syntax.LangBash); err == nil {
					arguments = append(arguments, quoted)
				}
			}
		}
	}
	delete(manifest.Tool.Poetry.Dependencies, "python")
	switch {
	case len(extras) > 0:
		return append(arguments, "-e", "'.["+strings.Join(extras, ",")+"]'")
	case compiles || slices.ContainsFunc(manifest.Project.Dependencies, needsPip) || len(manifest.Tool.Poetry.Dependencies) > 0 ||
		regexp.MustCompile(`install_requires\s*=\s*(?:\[\s*[^\]\s]|\w)`).MatchString(read(tree, "setup.py")+read(tree, "setup.cfg")):
		return append(arguments, "-e", ".")
	}
	return arguments
}

// needsPip is false for blank lines, comments and pytest itself.
func needsPip(requirement string) bool {
	requirement = strings.TrimSpace(requirement)
	name := requirement
	if end := strings.IndexAny(requirement, " <>=~!;#"); end >= 0 {
		name = requirement[:end]
	}
	return name != "" && name != "pytest"
}
