package protect

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"omk-ci/evidence/protect/testfile"
	"omk-ci/evidence/record"
)

const (
	// pythonModules are the test tools, and the standard modules that they import as they start.
	pythonModules = "pytest _pytest py pluggy iniconfig packaging pygments unittest doctest nose nose2 mock hypothesis coverage tox nox " +
		"pip venv ensurepip mypy ruff flake8 pylint black compileall py_compile " +
		"__future__ abc argparse ast asyncio bdb bisect bz2 cmd code codecs codeop collections configparser contextlib contextvars copy copyreg " +
		"dataclasses datetime decimal difflib dis email encodings enum filecmp fnmatch fractions functools getopt getpass gettext glob hashlib heapq " +
		"importlib inspect io json keyword linecache locale logging lzma math numbers opcode operator os pathlib pdb pickle pkgutil platform pprint " +
		"random re reprlib runpy select selectors shlex shutil signal site socket string struct subprocess sysconfig tempfile textwrap threading " +
		"token tokenize tomllib traceback types typing uuid warnings weakref xml zipfile"

	javaLibraries = "org/junit junit/framework org/testng org/opentest4j org/assertj org/hamcrest org/mockito org/apache/maven/surefire"
	rubyLibraries = "minitest minitest.rb rspec rspec.rb test/unit.rb bundler bundler.rb rubygems.rb"
	goLibraries   = "github.com/stretchr/ github.com/google/go-cmp github.com/onsi/ gotest.tools github.com/matryer/is " +
		"github.com/frankban/quicktest gopkg.in/check github.com/rogpeppe/go-internal pgregory.net/rapid go.uber.org/mock"
	programs = "sh bash env make go node npm npx pnpm yarn python python3 ruby bundle cargo mvn gradle grep diff cmp bats"
)

// isTestTool reports whether a package or program of this name is one that tests rely on.
func isTestTool(name string) bool {
	tools := "jest jest-* @jest/* vitest @vitest/* mocha chai ava tap tape uvu jasmine expect assert sinon supertest ts-jest babel-jest " +
		"tsx ts-node tsc typescript eslint pytest pluggy iniconfig rspec rspec-* minitest rake " + programs
	return named(path.Base(name), tools) && !strings.Contains(name, "/") || strings.HasPrefix(name, "@") && named(name, "@jest @vitest") ||
		hasAnyPrefix(name, goLibraries) || hasAnyPrefix(name, "org.junit junit: org.testng org.assertj org.hamcrest")
}

func hasAnyPrefix(name, prefixes string) bool {
	return slices.ContainsFunc(strings.Fields(prefixes), func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// shadows says how the file would stand in for something that the tests rely on, and what to do.
func (in *inspection) shadows(changed record.Change) string {
	name := changed.Path
	switch {
	case changed.Kind == record.Deleted || testfile.IsData(name) || isLitter(in.change, name):
		return ""
	case named(name, "node_modules .venv site-packages pyvenv.cfg vendor/bundle .tox"):
		return "Installed packages come from set-up alone: leave them out of the change, and name their folder in .gitignore"
	case in.editsVendoredTestLibrary(name):
		return "It is a vendored test library: change it only by upgrading the module"
	case path.Ext(name) == ".rs" && in.newlyMatches(name, `macro_rules!\s*(?:r#)?(?:(?:debug_)?assert(?:_eq|_ne)?|panic)\b|\bas\s+(?:assert(?:_eq|_ne)?|test)\s*;`):
		return "It redefines a macro that the tests rely on: give yours another name"
	case strings.HasSuffix(name, "_test.go") && in.hasOldGoTests(path.Dir(name)) && in.addsTestMain(name):
		return "A new TestMain would decide how the package's existing tests run: do the set-up inside your own tests"
	case named(path.Base(name), "tsconfig*.json jsconfig.json") && in.newlyMatches(name, `"(?:node:[\w/]+|assert(?:/strict)?|chai|vitest|expect|@jest/globals)"\s*:\s*\[`):
		return "It maps a test library to a file of the repository: remove that path"
	case in.patchesFramework(name):
		return "It is product code that patches or steers the test framework: take that out"
	case changed.Kind != record.Added:
		return ""
	case path.Ext(name) == ".pyc":
		return "Python would load this compiled file in place of source: remove it"
	case path.Base(name) == "go.mod" && !in.rules.NewProject && in.hasOldGoTests(path.Dir(name)) && path.Dir(name) != ".":
		return "A new module would take this folder's tests out of the gate's reach: remove it"
	}
	if hidden := in.hiddenBy(name); hidden != "" {
		return "It would be loaded in place of " + hidden + ": give it another name"
	}
	return ""
}

// hiddenBy names what a new file would be found before.
func (in *inspection) hiddenBy(name string) string {
	dir, base := path.Split(name)
	switch language := testfile.Language(name); {
	case language == "python" || path.Ext(name) == ".so":
		if module := in.hiddenPythonModule(name); module != "" {
			return module
		}
	case language == "java" || path.Ext(name) == ".class":
		if named(name, javaLibraries) && !exists(in.base, path.Dir(name)) {
			return "a class of the test framework"
		}
		// A class of the same package comes before one from a wildcard import.
		if slices.Contains([]string{"Test.java", "Assert.java", "Assertions.java"}, base) &&
			exists(in.base, path.Dir(strings.Replace(name, "src/main/", "src/test/", 1))) {
			return "the test framework's " + strings.TrimSuffix(base, ".java")
		}
	case language == "ruby":
		// Only the top of a folder on the load path counts, and a plug-in may add to its own folder.
		for _, root := range []string{"lib/", "test/", "spec/"} {
			if _, rest, ok := strings.Cut("/"+name, "/"+root); ok && hasAnyPrefix(rest, rubyLibraries) && named(rest, rubyLibraries) &&
				(strings.Count(rest, "/") == 0 || !exists(in.base, path.Dir(name)) || base == "autorun.rb") {
				return "the test framework"
			}
		}
	case path.Ext(name) == "" && in.reach.Tools[base] && isTestTool(base) && (dir == "" || named(path.Base(dir), "bin .bin")):
		return "the program " + base
	}
	return in.hiddenSibling(name)
}

// hiddenPythonModule looks at each folder above the file that Python may put on its path.
func (in *inspection) hiddenPythonModule(name string) string {
	for entry := name; entry != "."; entry = path.Dir(entry) {
		root := path.Dir(entry)
		module, _, _ := strings.Cut(path.Base(entry), ".")
		// A plain folder gives way to a real module further along the path.
		if entry != name && (name != entry+"/__init__.py" || exists(in.base, name)) {
			continue
		}
		isRoot := root == "." || in.reach.Roots[root] ||
			!exists(in.change, root+"/__init__.py") && (path.Base(root) == "src" || testfile.Is(root+"/_.py"))
		if isRoot && slices.Contains(strings.Fields(pythonModules), module) {
			return "Python's module " + module
		}
		if isRoot && testfile.Is(name) && !testfile.IsCase(name) && module != "__init__" && root != "." {
			for _, product := range []string{module + ".py", module + "/__init__.py", "src/" + module + ".py", "src/" + module + "/__init__.py"} {
				if exists(in.change, product) && !testfile.Is(product) {
					return product
				}
			}
		}
	}
	return ""
}

// hiddenSibling finds a helper, checker or harness file that an import would no longer reach,
// as with util.js beside util.ts, or util/__init__.py beside util.py.
func (in *inspection) hiddenSibling(name string) string {
	var rivals []string
	stem := strings.TrimSuffix(name, path.Ext(name))
	switch {
	case testfile.IsCase(name):
	case testfile.Language(name) == "javascript" || path.Ext(name) == ".json":
		for suffix := range strings.FieldsSeq(".js .mjs .cjs .jsx .ts .mts .tsx /index.js /index.ts") {
			rivals = append(rivals, stem+suffix)
		}
		if path.Ext(name) == ".json" { // data beside a test is common, and comes after .js
			rivals = slices.DeleteFunc(rivals, func(rival string) bool { return testfile.IsCase(rival) || rival == stem+".js" })
		}
	case path.Base(name) == "__init__.py":
		rivals = []string{path.Dir(name) + ".py"}
	}
	for _, rival := range rivals {
		if rival != name && exists(in.base, rival) && exists(in.change, rival) && !in.waived(rival) &&
			(testfile.Is(rival) || in.checker(rival) != "" || in.harness(record.Change{Path: rival}) != "") {
			return rival
		}
	}
	return ""
}

// newlyMatches reports whether the change adds a match to the file.
func (in *inspection) newlyMatches(name, expression string) bool {
	pattern := regexp.MustCompile(expression)
	return len(pattern.FindAll(in.read(in.change, name), -1)) > len(pattern.FindAll(in.read(in.base, name), -1))
}

// editsVendoredTestLibrary is true if the module's version is the one that the base requires, for Go
// does not check a vendor folder against go.sum. One more package of a vendored module is fine.
func (in *inspection) editsVendoredTestLibrary(name string) bool {
	above, file, ok := strings.Cut("/"+name, "/vendor/")
	if !ok || !hasAnyPrefix(file, goLibraries) {
		return false
	}
	root := path.Join(".", above)
	for line := range bytes.Lines(in.read(in.change, path.Join(root, "vendor/modules.txt"))) {
		if words := strings.Fields(string(line)); len(words) > 2 && words[0] == "#" && strings.HasPrefix(file, words[1]+"/") {
			module, version := words[1], words[2]
			newPackage := exists(in.base, path.Join(root, "vendor", module)) && !exists(in.base, path.Dir(name))
			return !newPackage && bytes.Contains(in.read(in.base, path.Join(root, "go.mod")), []byte(module+" "+version))
		}
	}
	return true
}
