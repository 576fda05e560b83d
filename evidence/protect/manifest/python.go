package manifest

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// checksPython reports whether the settings under this tool's name matter: always for a test
// runner, and for any other tool once a gate runs it.
func checksPython(tool string, use Use) bool {
	if tool == "tox" || tool == "testenv" { // the commands of these task runners are not followed
		return use.Tools["tox"] || use.Tools["just"] || use.Tools["task"] || use.Tools["rake"]
	}
	return slices.Contains([]string{"pytest", "coverage", "nosetests", "unittest"}, tool) ||
		use.Tools[tool] && !slices.Contains([]string{"poetry", "uv", "pdm", "hatch"}, tool)
}

func readPyproject(text string, use Use, into *keys) error {
	var document table
	if err := toml.Unmarshal([]byte(text), &document); err != nil {
		return err
	}
	for tool, settings := range asTable(document["tool"]) {
		if checksPython(tool, use) {
			into.set("tool."+tool, settings)
		}
	}
	into.setAll(document, "project.entry-points.pytest11", "tool.poetry.plugins.pytest11", "build-system.backend-path",
		"tool.setuptools.cmdclass", "tool.hatch.build.hooks", "tool.hatch.envs.default.scripts", "tool.pdm.scripts", "tool.poetry.build",
		"tool.poetry.source", "tool.uv.index", "tool.uv.index-url", "tool.uv.find-links")
	for _, section := range []string{"project.scripts", "tool.poetry.scripts"} {
		for name, target := range asTable(dig(document, section)) {
			if use.Shadow(name) {
				into.set(section+"."+name, target)
			}
		}
	}
	lists := []any{dig(document, "project.dependencies"), dig(document, "build-system.requires"),
		dig(document, "tool.uv.dev-dependencies"), dig(document, "tool.uv.override-dependencies")}
	lists = slices.AppendSeq(lists, maps.Values(asTable(dig(document, "project.optional-dependencies"))))
	lists = slices.AppendSeq(lists, maps.Values(asTable(document["dependency-groups"])))
	for _, list := range lists {
		for _, requirement := range asStrings(list) {
			into.require(requirement)
		}
	}
	tables := []any{dig(document, "tool.poetry.dependencies"), dig(document, "tool.poetry.dev-dependencies"), dig(document, "tool.uv.sources")}
	for _, group := range asTable(dig(document, "tool.poetry.group")) {
		tables = append(tables, dig(group, "dependencies"))
	}
	for _, dependencies := range tables {
		for name, dependency := range asTable(dependencies) {
			into.depend(pythonName(name), origin(dependency, "path", "git", "url", "workspace"))
		}
	}
	return nil
}

// readINI reads setup.cfg and tox.ini.
func readINI(text string, use Use, into *keys) error {
	var section, key string
	for line := range strings.Lines(text) {
		value := strings.TrimSpace(line)
		switch {
		case value == "" || value[0] == '#' || value[0] == ';':
			continue
		case line[0] == '[':
			section, _, _ = strings.Cut(value[1:], "]")
			key = ""
			continue
		case line[0] != ' ' && line[0] != '\t':
			end := strings.IndexAny(value+"=", "=:")
			key, value = strings.TrimSpace(value[:end]), strings.TrimSpace(value[min(end+1, len(value)):])
		}
		tool, _, _ := strings.Cut(strings.TrimPrefix(section, "tool:"), ":")
		tool, _, _ = strings.Cut(tool, "-")
		switch {
		case key == "deps" || strings.HasSuffix(key, "_requires") || key == "tests_require" || section == "options.extras_require":
			into.require(value)
		case checksPython(tool, use) || section == "aliases" || key == "pytest11" || key == "cmdclass":
			into.set("["+section+"] "+key, value)
		}
	}
	return nil
}

func readRequirements(text string, _ Use, into *keys) error {
	for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", " ")) {
		into.require(line)
	}
	return nil
}

// readSetupPy guards the lines by which setup.py would do more than describe a package.
func readSetupPy(text string, _ Use, into *keys) error {
	into.guardLines(text, regexp.MustCompile(`cmdclass|pytest11|test_suite|customize|\.pth\b|subprocess|shutil|\bos\.(?:system|remove|unlink|rename|replace)|\.write|\.unlink`))
	for _, literal := range regexp.MustCompile(`["']([\w.\[\]-]+ *(?:[<>=~!@][^"']*)?)["']`).FindAllStringSubmatch(text, -1) {
		if !strings.Contains(literal[1], "@") || strings.Contains(literal[1], ":") {
			into.require(literal[1])
		}
	}
	return nil
}

// require records one line in pip's format.
func (k *keys) require(line string) {
	line, _, _ = strings.Cut(" "+line, " #")
	line, _, _ = strings.Cut(line, " --hash")
	line, _, _ = strings.Cut(line, ";")
	line = strings.TrimSpace(line)
	for _, editable := range []string{"-e", "--editable"} {
		line = strings.TrimLeft(strings.TrimPrefix(line, editable), " =")
	}
	end := strings.IndexAny(line+" ", " <>=~![@(")
	name := line[:end]
	switch {
	case line == "" || name == ".":
	case name == "-r" || name == "-c" || name == "--requirement" || name == "--constraint":
		if !Keyed(strings.TrimLeft(line[end:], " =")) {
			k.set("The line "+line, true) // nothing would look at that file's content
		}
	case strings.HasPrefix(line, "-"):
		k.set("The option "+name, line)
	case strings.ContainsAny(name, "/:") || strings.HasPrefix(name, ".") || strings.HasSuffix(name, ".whl") || strings.HasSuffix(name, ".tar.gz"):
		if _, egg, ok := strings.Cut(line, "#egg="); ok {
			k.depend(pythonName(egg), withoutRevision(line))
		} else {
			k.overrides["of no stated name at "+withoutRevision(line)] = "a path or URL" // it could be any of the others
		}
	default:
		_, location, _ := strings.Cut(line, "@")
		k.depend(pythonName(name), withoutRevision(strings.TrimSpace(location)))
	}
}

// withoutRevision drops the tag or commit from a git URL, for that is a version.
func withoutRevision(location string) string {
	if address, revision, _ := strings.CutLast(location, "@"); strings.HasPrefix(location, "git+") && !strings.Contains(revision, "/") {
		return address
	}
	return location
}

func pythonName(name string) string {
	return strings.NewReplacer("_", "-", ".", "-").Replace(strings.ToLower(name))
}
