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
	project.Setup = []string{
		// The machine may have several, and one that has pytest needs no network.
		`for python in $(type -ap python3) python3; do "$python" -c 'import pytest' 2>/dev/null && break; done; "$python" -m venv --without-pip .venv`,
		// A .pth file makes the project import from its worktree with no build. The machine's packages come after it.
		venvPython + ` -c 'import site, sys; print("../../../..", "../../../../src", *site.getsitepackages([sys.base_prefix]), sep="\n")'` +
			` > "$(echo .venv/lib/*/site-packages)/worktree.pth"`,
		// The machine's own pytest would not see this environment.
		`printf '#!/bin/sh\nexec "${0%%/*}/python" -m pytest "$@"\n' > .venv/bin/pytest; chmod +x .venv/bin/pytest`,
	}
	if needs := needsOf(tree, compiles); project.Test != "" || len(needs.install) > 0 {
		project.Setup = append(project.Setup, needs.command())
	}
	return project
}

// SetupFor is Setup for gates that a user chose. A virtual environment that they do not name is only
// offered: it is left out if they call Python by its path, and they decide for themselves if pip fails.
func (p Project) SetupFor(commands []string) []string {
	all := strings.Join(commands, "\n")
	switch {
	case len(p.Setup) == 0 || !strings.Contains(p.Setup[0], ".venv") || strings.Contains(all, ".venv"):
		return p.Setup
	case regexp.MustCompile(`(?:^|\s)/\S*/(?:python|pytest)`).MatchString(all):
		return nil
	}
	setup := slices.Clone(p.Setup)
	setup[len(setup)-1] += " || true"
	return setup
}

// pipNeeds are arguments for pip, which are empty if the project needs nothing but pytest.
type pipNeeds struct {
	install []string
	// suffice is enough where the project itself cannot be built without the network. It is nil if unknown.
	suffice []string
}

// command asks an index only for what the machine lacks.
func (n pipNeeds) command() string {
	pip := func(flags string, arguments []string) string {
		return strings.Join(append([]string{venvPython, "-m pip install --quiet" + flags, "pytest"}, arguments...), " ")
	}
	tries := []string{venvPython + " -c 'import pytest'"}
	if len(n.install) > 0 {
		tries[0] = pip(" --no-index --no-build-isolation", n.install)
	}
	if len(n.suffice) > 0 {
		tries = append(tries, pip(" --no-index", n.suffice))
	}
	return strings.Join(tries, " 2>/dev/null || ") + " 2>/dev/null || { " +
		venvPython + " -c 'import pip' 2>/dev/null || " + venvPython + " -m ensurepip; " + pip("", n.install) + "; }"
}

func needsOf(tree fs.FS, compiles bool) pipNeeds {
	var listed, extras []string
	for _, name := range find(tree, "requirements.txt", "requirements[-_]dev.txt", "requirements[-_]test.txt",
		"dev-requirements.txt", "test-requirements.txt", "requirements/dev.txt", "requirements/test.txt") {
		if slices.ContainsFunc(strings.Split(read(tree, name), "\n"), needsPip) {
			listed = append(listed, "-r", name)
		}
	}
	var manifest pyproject
	_ = toml.Unmarshal([]byte(read(tree, "pyproject.toml")), &manifest) // pip reports a broken file
	declared := quoteNeeds(manifest.Project.Dependencies...)
	for _, name := range []string{"test", "tests", "testing", "dev"} {
		if needs := quoteNeeds(manifest.Project.Extras[name]...); len(needs) > 0 {
			extras, declared = append(extras, name), append(declared, needs...)
		}
		for _, entry := range manifest.Groups[name] {
			if requirement, ok := entry.(string); ok {
				listed = append(listed, quoteNeeds(requirement)...)
			}
		}
	}
	itself := []string{"-e", "."}
	if len(extras) > 0 {
		itself[1] = "'.[" + strings.Join(extras, ",") + "]'"
	}
	delete(manifest.Tool.Poetry.Dependencies, "python")
	switch {
	case compiles || len(manifest.Tool.Poetry.Dependencies) > 0 ||
		regexp.MustCompile(`install_requires\s*=\s*(?:\[\s*[^\]\s]|\w)`).MatchString(read(tree, "setup.py")+read(tree, "setup.cfg")):
		return pipNeeds{install: slices.Concat(listed, itself)}
	case len(declared) > 0:
		return pipNeeds{install: slices.Concat(listed, itself), suffice: slices.Concat(listed, declared)}
	}
	return pipNeeds{install: listed}
}

func quoteNeeds(requirements ...string) (words []string) {
	for _, requirement := range requirements {
		if quoted, err := syntax.Quote(requirement, syntax.LangBash); err == nil && needsPip(requirement) {
			words = append(words, quoted)
		}
	}
	return words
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
