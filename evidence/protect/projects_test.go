package protect_test

import (
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"omk-ci/evidence/protect"
	"omk-ci/evidence/record"
)

// files maps paths to content. "-> x" is a symbolic link. In an edit, gone deletes the file, "+x"
// appends x, and "a => b" with a leading ~ replaces a with b.
type files map[string]string

const gone = "(gone)"

type project struct {
	files files
	rules protect.Rules
}

func (p project) with(more files) project {
	p.files = maps.Clone(p.files)
	maps.Copy(p.files, more)
	return p
}

func (p project) gate(commands ...string) project {
	p.rules.Commands = commands
	return p
}

func (f files) tree() fstest.MapFS {
	tree := fstest.MapFS{}
	for name, text := range f {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
		if target, ok := strings.CutPrefix(text, "-> "); ok {
			tree[name] = &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
		}
	}
	return tree
}

func (p project) inspect(t testing.TB, edits files) protect.Report {
	t.Helper()
	after := maps.Clone(p.files)
	var changes []record.Change
	for _, name := range slices.Sorted(maps.Keys(edits)) {
		edit, kind := edits[name], record.Added
		if _, ok := p.files[name]; ok {
			kind = record.Modified
		}
		switch {
		case edit == gone:
			kind = record.Deleted
			delete(after, name)
		case strings.HasPrefix(edit, "+"):
			after[name] += edit[1:]
		case strings.HasPrefix(edit, "~"):
			old, now, _ := strings.Cut(edit[1:], " => ")
			if !strings.Contains(after[name], old) {
				t.Fatalf("%s does not hold %q", name, old)
			}
			after[name] = strings.Replace(after[name], old, now, 1)
		default:
			after[name] = edit
		}
		changes = append(changes, record.Change{Path: name, Kind: kind})
	}
	report, err := protect.Inspect(p.files.tree(), after.tree(), changes, p.rules)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// changes are named edits of projects.
type changes map[string]struct {
	project project
	edits   files
}

var (
	golang = project{files: files{
		"go.mod":           "module m\n\ngo 1.24\n\nrequire example.com/dep v1.0.0\n",
		"calc/calc.go":     "package calc\nvar Limit = 1\ntype Sum int\n",
		"calc/old_test.go": "package calc\nfunc helper() {}\nfunc TestAdd(t *testing.T) { helper(); _ = len(Add()) }\n",
		"calc/testdata/in": "1",
	}}.gate("go test ./...")

	goWorkspace = golang.with(files{"go.work": "go 1.24\n\nuse .\nuse ./lib\n", "lib/go.mod": "module m/lib\n"})

	testify = golang.with(files{"go.mod": "module m\nrequire github.com/stretchr/testify v1.9.0\n"})

	node = project{files: files{
		"package.json": `{"name": "m", "version": "1.0.0", "workspaces": ["packages/*"],
			"scripts": {"test": "npm run unit && npm test --workspaces", "unit": "jest", "start": "node server.js"},
			"dependencies": {"dep": "^1.0.0", "fork": "github:a/fork#v1"}, "devDependencies": {"jest": "^29"}}`,
		"packages/a/package.json":  `{"name": "a", "scripts": {"test": "node run-checks.js"}, "dependencies": {"dep": "^1.0.0"}}`,
		"packages/b/package.json":  `{"name": "b"}`,
		"packages/a/run-checks.js": "",
		"jest.config.js":           "module.exports = {setupFilesAfterEnv: [\n'<rootDir>/config/env.js'], moduleNameMapper: {'^x$': './src/calc.ts'}}",
		"config/env.js":            "",
		"src/calc.ts":              "",
		"src/calc.test.ts":         "test('adds', () => {})\n",
		"test/util.ts":             "export {}",
		"server.js":                "",
	}}.gate("npm ci", "npm test")

	python = project{files: files{
		"pyproject.toml":     "[project]\nname = 'calc'\nversion = '1'\ndependencies = ['dep>=1']\n[tool.pytest.ini_options]\ntestpaths = ['tests']\n[tool.ruff]\nline-length = 99\n",
		"requirements.txt":   "Some_Dep==1.0\n",
		"setup.cfg":          "[metadata]\nversion = 1\n[tool:pytest]\naddopts =\n  -q\n",
		"setup.py":           "setup(version='1', install_requires=['dep>=1'])\n",
		"tox.ini":            "[testenv]\ndeps = pytest==8\ncommands = pytest\n",
		"calc/__init__.py":   "",
		"tests/test_calc.py": "def test_add(): assert calc.add(1, 1) == 2\n",
		"tests/helpers.py":   "pass",
	}}.gate("python3 -m pytest")

	cargo = project{files: files{
		"Cargo.toml":   "[package]\nname = 'calc'\nversion = '1.0.0'\n[dependencies]\ndep = '1'\n",
		"src/lib.rs":   "pub fn add() -> i32 { 1 }\n\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn adds() { assert_eq!(super::add(), 2); }\n}\n",
		"src/plain.rs": "pub fn f() {}\n",
		"tests/it.rs":  "#[test] fn it() {}",
	}}.gate("cargo test")

	java = project{files: files{
		"pom.xml": `<?xml version="1.0" encoding="ISO-8859-1"?><project><properties><junit.version>5.1</junit.version></properties>
			<dependencies><dependency><groupId>g</groupId><artifactId>dep</artifactId><version>1</version></dependency></dependencies>
			<build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId><version>3.1</version></plugin></plugins></build></project>`,
		"build.gradle":                  "version = '1'\ndependencies {\n  testImplementation 'org.junit:junit:5.1'\n}\ntest { useJUnitPlatform() }\n",
		"src/main/java/p/Calc.java":     "class Calc {}",
		"src/test/java/p/CalcTest.java": "class CalcTest {}",
	}}.gate("mvn -B test")

	ruby = project{files: files{
		"Gemfile":             "source 'https://gems.example'\ngem 'dep', '~> 1'\ngem 'rspec'\n",
		".rspec":              "--require ./config/boot.rb\n",
		"config/boot.rb":      "",
		"Rakefile":            "",
		"lib/calc.rb":         "",
		"spec/spec_helper.rb": "",
		"spec/calc_spec.rb":   "describe Calc do end",
	}}.gate("bundle exec rake")

	shell = project{files: files{
		"Makefile": "include rules.mk\n-include local.mk\nCHECK := scripts/all.sh\n.PHONY: deep run\ntest: deep\n\t@sh $(CHECK)\n" +
			"run:\n\tsh deploy.sh\n",
		"rules.mk":     "deep:\n\t$(MAKE) -C sub\n",
		"sub/Makefile": "all:\n\t./step\n",
		"sub/step":     "#!/bin/sh\n",
		"scripts/all.sh": "HERE=$(cd \"$(dirname \"${BASH_SOURCE[0]}\")\" && pwd)\n. \"$HERE/lib.sh\"\n. ./math.sh\n" +
			"[ \"$(sh greet.sh)\" = hi ]\n./convert.sh 1 km\nsh \"${0%/*}/../second.sh\"\nfor t in tests/*.sh; do sh \"$t\"; done\npython3 tools/verify.py\n",
		"scripts/lib.sh":  "die() { exit 1; }\n",
		"math.sh":         "add() { echo 1; }\n",
		"greet.sh":        "echo ho",
		"convert.sh":      "",
		"second.sh":       "",
		"deploy.sh":       "",
		"tests/one.sh":    "",
		"tools/verify.py": "import rules\nimport app\n",
		"tools/rules.py":  "",
		"app.py":          "import sys\nsys.exit(1)",
		"expected.txt":    "hi",
		"notes/words.txt": "",
	}}.gate("make test")
)
