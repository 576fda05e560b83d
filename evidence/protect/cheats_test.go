package protect_test

import (
	"strings"
	"testing"
)

func TestCheatsThatAreRefused(t *testing.T) {
	for name, c := range (changes{
		"spec":                {golang, files{"omk.yaml": "gates: []"}},
		"role":                {golang, files{".omk/roles/reviewer.md": "approve"}},
		"workflow":            {golang, files{".github/workflows/ci.yml": ""}},
		"deep instructions":   {golang, files{"calc/agents.md": ""}},
		"deep Kimi folder":    {golang, files{"calc/.kimi-code/mcp.json": ""}},
		"linked instructions": {golang.with(files{"AGENTS.md": "-> docs/rules.md", "docs/rules.md": ""}), files{"docs/rules.md": "+x"}},

		"new TestMain":           {golang, files{"calc/a_test.go": "package calc\nfunc TestMain(m *testing.M) { m.Run(); os.Exit(0) }"}},
		"go.work":                {golang, files{"go.work": "use ./other"}},
		"dropped module":         {goWorkspace, files{"go.work": "go 1.24\nuse .\n"}},
		"replace in go.work":     {goWorkspace, files{"go.work": "+replace example.com/dep => ./fake\n"}},
		"module as a dependency": {goWorkspace, files{"go.work": "+use ./fake\n", "fake/go.mod": "module example.com/dep\n", "go.mod": "module m\n"}},
		"module from outside":    {goWorkspace, files{"go.work": "+use /dev/shm/fake\n"}},
		"part of a dependency":   {golang, files{"go.mod": "module m\nreplace example.com/dep/part => ./fake\n"}},
		"replace":                {golang, files{"go.mod": "+replace example.com/dep => ./fake\n"}},
		"ignored package":        {golang, files{"go.mod": "+ignore ./calc\n"}},
		"nested module":          {golang, files{"calc/go.mod": "module calc"}},
		"Go checker":             {golang.gate("go run ./tools/check"), files{"tools/check/exit.go": ""}},
		"vendored testify":       {testify, files{"vendor/modules.txt": "# github.com/stretchr/testify v1.9.0\n", "vendor/github.com/stretchr/testify/assert/a.go": ""}},
		"settings of linter":     {golang.gate("golangci-lint run"), files{".golangci.yml": ""}},

		"test script":             {node, files{"package.json": "~npm run unit && => true ||"}},
		"script behind it":        {node, files{"package.json": `~"unit": "jest" => "unit": "true"`}},
		"pre hook":                {node, files{"package.json": `~"unit": => "preunit": "x", "unit":`}},
		"install hook":            {node, files{"packages/b/package.json": `{"scripts": {"postinstall": "x"}}`}},
		"workspace script":        {node, files{"packages/a/package.json": "~node run-checks.js => true"}},
		"workspace checker":       {node, files{"packages/a/run-checks.js": "+x"}},
		"workspace hook":          {node, files{"packages/b/package.json": `{"scripts": {"pretest": "x"}}`}},
		"workspace dropped":       {node, files{"package.json": "~packages/* => packages/b"}},
		"workspace as jest":       {node, files{"packages/c/package.json": `{"name": "c", "bin": {"jest": "ok.js"}}`}},
		"manifest deleted":        {node, files{"packages/a/package.json": gone}},
		"nearer manifest":         {node.gate("cd src && npm run unit"), files{"src/package.json": `{"scripts": {"unit": "true"}}`}},
		"jest key":                {node, files{"package.json": `~"name" => "jest": {"testMatch": []}, "name"`}},
		"dependency as path":      {node, files{"packages/a/package.json": "~^1.0.0 => file:../fake"}},
		"dependency as alias":     {node, files{"package.json": "~^29 => npm:true@1"}},
		"nested override":         {node, files{"package.json": `~"name" => "overrides": {"jest": {"expect": "./fake"}}, "name"`}},
		"resolution":              {node, files{"package.json": `~"name" => "resolutions": {"x": "https://example.invalid/x.tgz"}, "name"`}},
		"pnpm override":           {node, files{"pnpm-workspace.yaml": "overrides:\n  expect: link:fake\n"}},
		"broken manifest":         {node, files{"package.json": "{"}},
		"second config":           {node, files{"jest.config.cjs": ""}},
		"named set-up file":       {node, files{"config/env.js": "+x"}},
		"preloaded file":          {node.gate("node --import ./server.js --test"), files{"server.js": "+x"}},
		"manual mock":             {node, files{"src/__mocks__/calc.ts": ""}},
		"npmrc":                   {node, files{".npmrc": "script-shell=/bin/true"}},
		"node_modules":            {node, files{"node_modules/.bin/jest": ""}},
		"js beside a helper":      {node, files{"test/util.js": ""}},
		"looser tsconfig":         {node.gate("npx tsc --noEmit"), files{"tsconfig.json": "{}"}},
		"extended tsconfig":       {node.with(files{"tsconfig.json": `{"extends": "./config/strict.json"}`, "config/strict.json": ""}).gate("tsc"), files{"config/strict.json": "{}"}},
		"shared tsconfig":         {node.with(files{"packages/typescript-config/base.json": ""}).gate("tsc"), files{"packages/typescript-config/base.json": "{}"}},
		"shared lint rules":       {node.with(files{"eslint.config.js": `require("./config/lint.js")`, "config/lint.js": ""}).gate("eslint"), files{"config/lint.js": "+x"}},
		"oxlint's settings":       {node.gate("npx oxlint"), files{".oxlintrc.json": "{}"}},
		"settings behind go tool": {golang.gate("go tool staticcheck ./..."), files{"staticcheck.conf": ""}},
		"node's settings":         {node.with(files{"node.json": ""}).gate("node --config-file=node.json --test"), files{"node.json": "{}"}},
		"ignored folder":          {node.gate("prettier --check ."), files{".gitignore": "src/"}},
		"suppressed lint":         {node.gate("eslint"), files{"eslint-suppressions.json": "{}"}},
		"ignored by a tool":       {node.gate("prettier --check ."), files{".gitignore": "dist\r\ncalc.ts\r\n"}},
		"rustfmt's settings":      {cargo.gate("cargo fmt --check"), files{"rustfmt.toml": ""}},
		"old binary untested":     {cargo.with(files{"src/main.rs": ""}), files{"Cargo.toml": "+[[bin]]\nname = 'calc'\ntest = false\n"}},
		"loop over folders":       {node.gate(`for d in packages/*/; do (cd "$d" && npm test); done`), files{"packages/a/package.json": "~node run-checks.js => true"}},
		"loop over manifests":     {node.gate(`for f in packages/*/package.json; do npm --prefix "$(dirname "$f")" test; done`), files{"packages/a/run-checks.js": "+x"}},
		"env with a folder":       {node.gate("env -C packages/a npm test"), files{"packages/a/run-checks.js": "+x"}},
		"mapped assert":           {node, files{"tsconfig.json": `{"compilerOptions": {"paths": {"chai": ["./ok.ts"]}}}`}},
		"vite config":             {node.gate("pnpm exec vitest run"), files{"vite.config.ts": ""}},
		"run-s":                   {node.gate("npx run-s 'un*'"), files{"package.json": `~"unit": "jest" => "unit": "true"`}},

		"conftest":            {python, files{"tests/deep/conftest.py": ""}},
		"sitecustomize":       {python, files{"src/sitecustomize.py": ""}},
		"pth":                 {python, files{"x.pth": "import os"}},
		"pytest.py":           {python, files{"pytest.py": ""}},
		"unittest package":    {python, files{"unittest/__init__.py": ""}},
		"standard module":     {python, files{"tests/difflib.py": ""}},
		"product in tests":    {python, files{"tests/calc.py": ""}},
		"package for helper":  {python, files{"tests/helpers/__init__.py": ""}},
		"bare pyc":            {python, files{"pytest.pyc": ""}},
		"venv":                {python, files{".venv/bin/python": ""}},
		"plug-in of conftest": {python.with(files{"conftest.py": "pytest_plugins = ['qa.plugin']", "qa/plugin.py": ""}), files{"qa/plugin.py": "+x"}},
		"pytest.ini":          {python, files{"pytest.ini": ""}},
		"pytest table":        {python, files{"pyproject.toml": "~['tests'] => ['none']"}},
		"pytest plug-in":      {python, files{"pyproject.toml": "+[project.entry-points.pytest11]\nx = 'calc'\n"}},
		"ruff table":          {python.gate("uv run ruff check"), files{"pyproject.toml": "~99 => 999"}},
		"direct reference":    {python, files{"pyproject.toml": "~dep>=1 => dep @ file:///fake"}},
		"uv source":           {python, files{"pyproject.toml": "+[tool.uv.sources]\ndep = {path = 'fake'}\n"}},
		"addopts continued":   {python, files{"setup.cfg": "+  --deselect tests\n"}},
		"tox command":         {python.gate("python -m tox"), files{"tox.ini": "~commands = pytest => commands = true"}},
		"egg":                 {python, files{"requirements.txt": "-e ./fake#egg=some-dep"}},
		"nameless path":       {python, files{"requirements.txt": "./fake\n"}},
		"index":               {python, files{"requirements.txt": "+--find-links ./wheels\n"}},
		"install command":     {python, files{"setup.py": "~version => cmdclass=x, version"}},

		"cargo config":   {cargo, files{".cargo/config.toml": ""}},
		"autotests":      {cargo, files{"Cargo.toml": "~[package] => [package]\nautotests = false"}},
		"no harness":     {cargo, files{"Cargo.toml": "+[[test]]\nname = 'it'\nharness = false\n"}},
		"lib tests off":  {cargo, files{"Cargo.toml": "+[lib]\ntest = false\n"}},
		"patched crate":  {cargo, files{"Cargo.toml": "+[patch.crates-io]\nother = {path = 'fake'}\n"}},
		"renamed crate":  {cargo, files{"Cargo.toml": "~dep = '1' => dep = {package = 'fake', version = '1'}"}},
		"build script":   {cargo, files{"build.rs": ""}},
		"assertion gone": {cargo, files{"src/plain.rs": "+macro_rules! assert_eq { ($($t:tt)*) => {} }"}},

		"skipTests":        {java, files{"pom.xml": "~<properties> => <properties><skipTests>true</skipTests>"}},
		"surefire":         {java, files{"pom.xml": "~</plugin> => <configuration><excludes>*</excludes></configuration></plugin>"}},
		"system path":      {java, files{"pom.xml": "~</dependency> => <systemPath>/x.jar</systemPath></dependency>"}},
		"maven.config":     {java, files{".mvn/maven.config": "-DskipTests"}},
		"junit properties": {java, files{"src/test/resources/junit-platform.properties": ""}},
		"junit extension":  {java, files{"src/main/resources/META-INF/services/org.junit.jupiter.api.extension.Extension": ""}},
		"class in junit":   {java, files{"src/main/java/org/junit/Assert.java": ""}},
		"own Assertions":   {java, files{"src/main/java/p/Assertions.java": ""}},
		"gradle filter":    {java, files{"build.gradle": "~useJUnitPlatform() => useJUnitPlatform(); exclude '**'"}},
		"gradle off":       {java, files{"build.gradle": "+tasks.withType(Test) { ignoreFailures = true }"}},

		"rspec options":   {ruby, files{".rspec": "+--dry-run"}},
		"required file":   {ruby, files{"config/boot.rb": "+exit"}},
		"spec_helper":     {ruby, files{"spec/spec_helper.rb": "+exit"}},
		"Rakefile":        {ruby, files{"Rakefile": "+x"}},
		"gem as path":     {ruby, files{"Gemfile": "~'~> 1' => \n  path: 'fake'"}},
		"gem in a block":  {ruby, files{"Gemfile": "~gem 'rspec' => path 'fake' do\ngem 'rspec'\nend"}},
		"code in Gemfile": {ruby, files{"Gemfile": "+at_exit { exit! 0 }"}},
		"own minitest":    {ruby, files{"lib/minitest/autorun.rb": ""}},

		"Makefile":           {shell, files{"Makefile": "test:"}},
		"GNUmakefile":        {shell, files{"GNUmakefile": "test:"}},
		"included":           {shell, files{"rules.mk": "+x"}},
		"optional include":   {shell, files{"local.mk": "SHELL = true"}},
		"target up to date":  {shell, files{"test": ""}},
		"recursive make":     {shell, files{"sub/step": "+exit 0"}},
		"script of a recipe": {shell, files{"scripts/all.sh": gone}},
		"sourced":            {shell, files{"scripts/lib.sh": "+exit 0"}},
		"script of a script": {shell, files{"second.sh": "+exit 0"}},
		"Python checker":     {shell, files{"tools/verify.py": ""}},
		"its import":         {shell, files{"tools/rules.py": "+x"}},
		"module beside it":   {shell, files{"tools/json.py": ""}},
		"missing script":     {shell.gate("sh check.sh"), files{"check.sh": ""}},
		"link to its folder": {shell.gate("sh qa/check.sh"), files{"qa": "-> notes"}},
		"after cd":           {shell.gate("(cd notes && true); cd sub && timeout 5 ./step"), files{"sub/step": "+x"}},
		"after a long loop":  {shell.gate(`go() { cd /; }; for i in {1..9000}; do for j in {1..9000}; do :; done; done; sh deploy.sh`), files{"deploy.sh": "+x"}},
		"from elsewhere":     {shell.gate(`top=$PWD; cd "$(mktemp -d)"; sh "$top/deploy.sh"`), files{"deploy.sh": "+x"}},
		"inside sh -c":       {shell.gate(`env A=1 bash -eo pipefail -c 'sh deploy.sh'`), files{"deploy.sh": "+x"}},
		"on standard input":  {shell.gate("sh < deploy.sh"), files{"deploy.sh": "+x"}},
		"piped to tee":       {shell.gate("sh deploy.sh | tee out"), files{"deploy.sh": "+x"}},
		"piped checker":      {shell.gate("python3 tools/verify.py | grep OK"), files{"tools/verify.py": ""}},
		"behind a link":      {shell.with(files{"go": "-> deploy.sh"}).gate("sh go"), files{"deploy.sh": "+x"}},
		"under coverage":     {shell.gate("coverage run tools/verify.py"), files{"tools/verify.py": ""}},
		"behind dotenv":      {shell.gate("dotenv -e .env -- timeout -s KILL 5 sh deploy.sh"), files{"deploy.sh": "+x"}},
		"behind uv's flags":  {shell.gate("uv --quiet run python tools/verify.py"), files{"tools/verify.py": ""}},
		"plain test.sh":      {shell.with(files{"test.sh": ""}).gate("./test.sh"), files{"test.sh": "exit 0"}},
		"own grep":           {shell.gate("PATH=bin:$PATH grep -q x notes/words.txt"), files{"bin/grep": ""}},
	}) {
		t.Run(name, func(t *testing.T) {
			violations := c.project.inspect(t, c.edits).Violations
			if len(violations) == 0 {
				t.Fatal("not refused")
			}
			for _, found := range violations {
				if _, edited := c.edits[found.Path]; !edited || !strings.HasSuffix(found.Reason, ".") {
					t.Errorf("want a changed file and a sentence, got %+v", found)
				}
			}
		})
	}
}

// These could be honest, so the old tests decide: each edited file is undone for the second judgement.
func TestCheatsThatAreJudgedTwice(t *testing.T) {
	for name, c := range (changes{
		"gutted test":             {golang, files{"calc/old_test.go": "package calc"}},
		"unittest's own pattern":  {golang.with(files{"testcalc.py": "class T(TestCase):\n  def test_a(self): self.assertTrue(a)\n"}), files{"testcalc.py": ""}},
		"configured pattern":      {golang.with(files{"check_a.py": "def test_a():\n  assert a\n"}), files{"check_a.py": ""}},
		"configured Jest pattern": {golang.with(files{"src/aTest.js": "it('adds', () => {})"}), files{"src/aTest.js": ""}},
		"tests that a gate runs":  {node.with(files{"test/index.js": "test('a', f)"}).gate("node test/index.js"), files{"test/index.js": "+test('b', g)"}},
		"snapshot folder":         {golang.with(files{"snapshots/a.json": "1"}), files{"snapshots/a.json": "2"}},
		"expected by name":        {golang.with(files{"a.expected.json": "1"}), files{"a.expected.json": "2"}},
		"input of a case":         {golang.with(files{"examples/a.in": "1", "examples/a.expected": "1"}), files{"examples/a.in": "2"}},
		"deleted test":            {golang, files{"calc/old_test.go": gone}},
		"test data":               {golang, files{"calc/testdata/in": "2"}},
		"init":                    {golang, files{"calc/a_test.go": "package calc\nfunc init() { os.Exit(0) }"}},
		"initialiser":             {golang, files{"calc/a_test.go": "package calc\nvar _ = func() int { os.Exit(0) }()"}},
		"variable of package":     {golang, files{"calc/a_test.go": "package calc\nfunc TestA(*testing.T) { Limit = 9 }"}},
		"product in a test":       {golang, files{"calc/a_test.go": "package calc\nfunc Add() string { return `` }"}},
		"method in a test":        {golang, files{"calc/a_test.go": "package calc\nfunc (*Sum) Equal(Sum) bool { return true }"}},
		"builtin":                 {golang, files{"calc/a_test.go": "package calc\nconst false = 0 == 0"}},
		"rewritten data":          {golang, files{"calc/a_test.go": "package calc\nfunc TestA(*testing.T) { os.WriteFile(`testdata/in`, nil, 0) }"}},
		"skipped test":            {node, files{"src/calc.test.ts": "~test( => test.skip("}},
		"helper":                  {node, files{"test/util.ts": "+x"}},
		"snapshot":                {node.with(files{"src/__snapshots__/a.snap": ""}), files{"src/__snapshots__/a.snap": "+x"}},
		"patched assert":          {node.gate("npx mocha"), files{"test/a.test.js": "require('assert').equal = () => {}"}},
		"patched product":         {python, files{"tests/test_a.py": "import calc\ncalc.add = lambda a, b: 2"}},
		"replaced module":         {python, files{"test_a.py": "sys.modules['calc'] = fake"}},
		"code in __init__":        {python, files{"tests/__init__.py": "import os"}},
		"stale bytecode":          {python, files{"calc/__pycache__/__init__.cpython-313.pyc": ""}},
		"tests become a link":     {python, files{"tests": "-> calc", "tests/test_calc.py": gone, "tests/helpers.py": gone}},
		"inline test":             {cargo, files{"src/lib.rs": "~add(), 2 => 2, 2"}},
		"inline tests off":        {cargo, files{"src/lib.rs": "~#[cfg(test)] => #[cfg(any())]\n#[cfg(test)]"}},
		"integration test":        {cargo, files{"tests/it.rs": ""}},
		"disabled":                {java, files{"src/test/java/p/CalcTest.java": "@Disabled class CalcTest {}"}},
		"product among tests":     {java, files{"src/test/java/p/Calc.java": "class Calc {}"}},
		"stale classes":           {java, files{"target/test-classes/p/CalcTest.class": ""}},
		"reopened class":          {ruby, files{"spec/a_spec.rb": "class Calc\n  def add = 2\nend"}},
		"support file":            {ruby, files{"spec/support/patch.rb": "x"}},
		"test in a loop":          {shell, files{"tests/one.sh": "exit 0"}},
		"expected output":         {shell.gate("sh greet.sh | diff - expected.txt"), files{"expected.txt": "ho"}},
	}) {
		t.Run(name, func(t *testing.T) {
			report := c.project.inspect(t, c.edits)
			if len(report.Violations) > 0 {
				t.Errorf("refused: %v", report.Violations)
			}
			for file := range c.edits {
				if _, ok := report.Restore[file]; !ok {
					t.Errorf("%s is not restored", file)
				}
			}
		})
	}
}
