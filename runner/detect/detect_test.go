package detect_test

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"omk-ci/evidence/glob"
	"omk-ci/runner/detect"
)

type files map[string]string

func (f files) tree() fstest.MapFS {
	tree := fstest.MapFS{}
	for name, text := range f {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return tree
}

func TestInspect(t *testing.T) {
	const jest = `{"scripts": {"test": "jest --ci"}, "devDependencies": {"jest": "^29"}}`
	const pytest, pip = ".venv/bin/python -m pytest", ".venv/bin/python -m pip install --quiet pytest "
	for name, c := range map[string]struct {
		files                   files
		lastSetup, test, runner string
	}{
		"nothing":          {files: files{"README.md": ""}},
		"go":               {files{"go.mod": ""}, "", "go test ./...", "go"},
		"go with modules":  {files{"go.mod": "", "go.sum": ""}, "go mod download", "go test ./...", "go"},
		"go workspace":     {files{"go.work": "go 1.24\nuse (\n\t.\n\t./b // tools\n)\n"}, "", "go test ./... ./b/...", "go"},
		"npm with lock":    {files{"package.json": jest, "package-lock.json": ""}, "npm ci", "npm test", "jest"},
		"npm without lock": {files{"package.json": "\uFEFF" + jest}, "npm install --no-package-lock", "npm test", "jest"},
		"npm, no packages": {files{"package.json": `{"scripts": {"test": "node --test"}}`}, "", "npm test", "node"},
		"npm placeholder":  {files: files{"package.json": `{"scripts": {"test": "echo \"Error: no test specified\" && exit 1"}}`}},
		"npm broken":       {files: files{"package.json": `{`}},
		"npm workspaces": {files{"package.json": `{"workspaces": ["p/*"]}`, "p/a/package.json": jest},
			"npm install --no-package-lock", "npm test --workspaces --if-present", ""},
		"pnpm":            {files{"package.json": jest, "pnpm-lock.yaml": ""}, "pnpm install --frozen-lockfile", "pnpm test", "jest"},
		"pnpm workspaces": {files{"package.json": "{}", "pnpm-workspace.yaml": "packages:\r\n  - 'p/*'\r\n", "p/a/package.json": jest}, "pnpm install --no-lockfile", "pnpm -r test", ""},
		"yarn":            {files{"package.json": jest, "yarn.lock": ""}, "yarn install --frozen-lockfile", "yarn test", "jest"},
		"yarn berry":      {files{"package.json": jest, "yarn.lock": "", ".yarnrc.yml": ""}, "yarn install --immutable", "yarn test", "jest"},
		"requirements":    {files{"requirements.txt": "# web\nflask>=3\n", "tests/test_a.py": ""}, pip + "-r requirements.txt", pytest, "pytest"},
		"extras": {files{"pyproject.toml": "[project.optional-dependencies]\ntest = ['hypothesis']", "test_a.py": ""},
			pip + "-e '.[test]'", pytest, "pytest"},
		"cargo":             {files{"Cargo.toml": "[package]"}, "", "cargo test", "cargo"},
		"cargo, unlocked":   {files{"Cargo.toml": "[dev-dependencies]\na = '1'"}, "cargo fetch", "cargo test", "cargo"},
		"cargo, own crates": {files{"Cargo.toml": "[dependencies]\na = {path = 'a'}"}, "", "cargo test", "cargo"},
		"cargo workspace":   {files{"Cargo.toml": "[workspace]", "Cargo.lock": "[[package]]\nsource = \"registry\""}, "cargo fetch", "cargo test --workspace", "cargo"},
		"maven":             {files{"pom.xml": "", "mvnw": ""}, "", "./mvnw -B test", "maven"},
		"gradle":            {files{"build.gradle.kts": ""}, "", "gradle --no-daemon --no-build-cache test", "gradle"},
		"rspec":             {files{"Gemfile": "", "spec/a_spec.rb": ""}, "bundle install", "bundle exec rspec", "rspec"},
		"rake":              {files{"Rakefile": "Rake::TestTask.new"}, "", "rake test", "minitest"},
		"bats":              {files{"tests/a.bats": ""}, "", "bats --recursive tests", "bats"},
		"make":              {files{"Makefile": "all:\nlint test: all\n\tsh t.sh"}, "", "make test", ""},
		"make variable":     {files: files{"Makefile": "test := 1\n.PHONY: test\n"}},
		"make keeps set-up": {files{"Makefile": "test:\n", "package.json": `{"dependencies": {"a": "1"}}`},
			"npm install --no-package-lock", "make test", ""},
	} {
		t.Run(name, func(t *testing.T) {
			got := detect.Inspect(c.files.tree())
			last := ""
			if len(got.Setup) > 0 {
				last = strings.TrimSuffix(got.Setup[len(got.Setup)-1], "; }")
			}
			if !strings.HasSuffix(last, c.lastSetup) || (last == "") != (c.lastSetup == "") || got.Test != c.test || got.Runner != c.runner {
				t.Errorf("got %+v, want set-up %q, test %q, runner %q", got, c.lastSetup, c.test, c.runner)
			}
		})
	}
}

func TestParts(t *testing.T) {
	const tested, goTest = `{"scripts": {"test": "node --test"}}`, "func TestA("
	samples := files{}
	for name := range strings.FieldsSeq("a b c d e f g h i") {
		samples[name+"/package.json"], samples[name+"/a.test.js"] = tested, ""
	}
	for name, c := range map[string]struct {
		files files
		want  string // each gate's command and globs, then the set-up
	}{
		"a front end": {files{"go.mod": "", "web/package.json": `{"scripts": {"test": "jest"}, "dependencies": {"a": "1"}}`, "web/package-lock.json": "", "web/a.test.js": ""},
			"go test ./... []; cd web && npm ci && npm test [web/**]; []"},
		"two at the top": {files{"Cargo.toml": "", "package.json": tested, "a.test.js": ""},
			"cargo test []; npm test [package.json **/*.{js,jsx,mjs,cjs,ts,tsx,mts,cts,vue,svelte,html,css,j2,jinja,erb,tmpl,sql,csv,txt,json,yaml,yml,toml,xml,ini,cfg,snap,lock}]; []"},
		"no tests yet": {files{"go.mod": "", "web/package.json": tested}, "go test ./... []; []"},
		"a client below a server": {files{"package.json": tested, "client/package.json": tested, "client/a.test.js": ""},
			"npm test []; cd client && npm test [client/**]; []"},
		"a workspace that the top leaves out": {files{"package.json": `{"workspaces": ["p/*"], "scripts": {"test": "mocha test"}}`, "yarn.lock": "", "p/a/package.json": tested, "p/a/a.test.js": ""},
			"yarn test []; cd p/a && yarn test [p/a/**]; [yarn install --frozen-lockfile]"},
		"workspaces that the top runs": {files{"package.json": `{"workspaces": ["p/*"]}`, "p/a/package.json": tested, "p/a/a.test.js": ""},
			"npm test --workspaces --if-present []; [npm install --no-package-lock]"},
		"a module that builds on the top": {files{"go.mod": "", "cli/go.mod": "replace m => ../\n", "cli/a_test.go": goTest},
			"go test ./... []; cd cli && go test ./... [**]; []"},
		"none at the top": {files{"api/go.mod": "", "api/go.sum": "", "api/a_test.go": goTest, "apps/web/package.json": tested, "apps/web/a.test.js": ""},
			"cd api && go test ./... []; cd apps/web && npm test []; [cd api && go mod download]"},
		"nested modules": {files{"go.mod": "", "v2/go.mod": "", "v2/x/a_test.go": goTest, "tools/go.mod": ""},
			"go test ./... []; cd v2 && go test ./... [v2/**]; []"},
		"a go workspace":    {files{"go.work": "use ./a", "a/go.mod": "", "a/a_test.go": goTest}, "go test ./a/... []; []"},
		"cargo's members":   {files{"Cargo.toml": "", "a/Cargo.toml": "", "a/src/lib.rs": "#[test]"}, "cargo test []; []"},
		"maven and gradle":  {files{"pom.xml": "", "build.gradle": "", "src/test/A.java": ""}, "mvn -B test []; []"},
		"samples and data":  {files{"go.mod": "", "examples/a/package.json": tested, "examples/a/a.test.js": "", "x/testdata/package.json": tested}, "go test ./... []; []"},
		"no manifest":       {files{"go.mod": "", "scripts/test_a.py": "", "e2e/a.bats": ""}, "go test ./... []; []"},
		"a name to quote":   {files{"go.mod": "", "$(a)/package.json": tested, "$(a)/a.test.js": ""}, "go test ./... []; []"},
		"too many of those": {samples, "[]"},
	} {
		t.Run(name, func(t *testing.T) {
			project, got := detect.Inspect(c.files.tree()), ""
			for _, gate := range project.Gates() {
				got += fmt.Sprintf("%s %s; ", gate.Command, gate.WhenChanged)
			}
			if got += fmt.Sprint(project.Setup); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestCompiledSources(t *testing.T) {
	plain := detect.Inspect(files{"setup.py": "setup()"}.tree())
	extension := detect.Inspect(files{"setup.py": "setup(ext_modules=[fast])"}.tree())
	if len(plain.Compiled) != 0 || len(extension.Compiled) == 0 {
		t.Errorf("compiled sources: %q without an extension, %q with one", plain.Compiled, extension.Compiled)
	}
}

func TestBuildsOnInstall(t *testing.T) {
	for hook, want := range map[string]bool{"node gen.js": true, "husky && rollup -c": true, "husky install || true": false, "echo thanks": false, "": false} {
		manifest := fmt.Sprintf(`{"scripts": {"prepare": %q}, "dependencies": {"a": "1"}}`, hook)
		if got := detect.Inspect(files{"package.json": manifest}.tree()).Compiled; glob.Match(got, "src/a.js") != want {
			t.Errorf("%q compiles %q", hook, got)
		}
	}
}

func TestBuilds(t *testing.T) {
	for want, commands := range map[bool][]string{
		true: {"npm ci && npm run build", "CI=1 npx tsc -b", "make", "make -j4 all", "./scripts/build.sh", "go build -o bin/x .", "go generate ./...",
			"pip install '.[test]'", "uv run cmake .", "mvn -q install", "cd web; pnpm -r compile"},
		false: {"npm ci", "mkdir -p build", "make deps", "go build ./...", "go install example.com/x@v1", "pip install -e .",
			"python -m pip install --no-build-isolation -r ./requirements.txt", "cargo fetch"},
	} {
		for _, command := range commands {
			if got := detect.Builds([]string{command}); (got != nil) != want {
				t.Errorf("%s builds %q", command, got)
			}
		}
	}
}

// The commands are run for real, with pip cut off from every index.
func TestCommandsWorkOffline(t *testing.T) {
	for name, c := range map[string]struct {
		probe, passed string
		files         files
	}{
		"python": {"python3 -c 'import pytest, venv'", "1 passed", files{
			"pyproject.toml":       "[project]\nname = 'calc'\n[project.optional-dependencies]\ntest = ['pytest>=7']",
			"src/calc/__init__.py": "two = 2",
			"tests/test_calc.py":   "import calc\ndef test_two(): assert calc.two == 2",
		}},
		"python with installed dependencies": {"python3 -c 'import pytest, venv, pip'", "1 passed", files{
			"pyproject.toml":     "[project]\nname = 'calc'\nversion = '1'\ndependencies = ['pluggy>=0.1']\n[build-system]\nrequires = ['hatchling']\nbuild-backend = 'hatchling.build'",
			"requirements.txt":   "iniconfig",
			"calc.py":            "import pluggy, iniconfig",
			"tests/test_calc.py": "def test_loads(): import calc",
		}},
		"ruby": {"ruby -e 'require \"minitest\"'", "1 runs", files{
			"lib/calc.rb":       "TWO = 2",
			"test/calc_test.rb": "require 'minitest/autorun'\nrequire 'calc'\nclass T < Minitest::Test\ndef test_two = assert_equal(2, TWO)\nend",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			shell := func(command string) (string, error) {
				cmd := exec.Command("bash", "-eo", "pipefail", "-c", command)
				cmd.Dir, cmd.Env = dir, []string{"PATH=/usr/bin:/bin", "HOME=" + dir, "PIP_NO_INDEX=1"}
				output, err := cmd.CombinedOutput()
				return string(output), err
			}
			if output, err := shell(c.probe); err != nil && os.Getenv("CI") != "true" {
				t.Skipf("%s: %s", c.probe, output)
			}
			if err := os.CopyFS(dir, c.files.tree()); err != nil {
				t.Fatal(err)
			}
			project := detect.Inspect(os.DirFS(dir))
			output, err := shell(strings.Join(slices.Concat(project.Setup, []string{project.Test}), "\n"))
			if err != nil || !strings.Contains(output, c.passed) {
				t.Errorf("%+v: %v\n%s", project, err, output)
			}
		})
	}
}
