package protect_test

import "testing"

func TestHonestWorkIsJudgedOnce(t *testing.T) {
	for name, c := range (changes{
		"Go code and test": {golang, files{"calc/calc.go": "+func Add() {}", "calc/testdata/new": "",
			"calc/new_test.go": "package calc\ntype row struct{ n int }\nfunc TestNew(t *testing.T) { for _, r := range []row{} { got := 1; got += r.n } }"}},
		"Go package with TestMain":               {golang, files{"db/db.go": "", "db/db_test.go": "package db\nfunc init() {}\nfunc TestMain(m *testing.M) {}"}},
		"new binary without tests":               {cargo, files{"src/bin/x.rs": "", "Cargo.toml": "+[[bin]]\nname = 'x'\ntest = false\n"}},
		"ignored dot files":                      {node.with(files{".env.example": "", "uploads/.gitkeep": ""}).gate("prettier --check ."), files{".gitignore": ".env*\nuploads/"}},
		"new workspace with a runner's settings": {node, files{"packages/c/package.json": "{}", "packages/c/vitest.config.js": ""}},
		"ignored output":                         {node.gate("prettier --check ."), files{".gitignore": "dist/\n*.log\n*.js\n" + "!server.js\n!env.js\n!run-checks.js\n!jest.config.js\n"}},
		"plug-in that lints itself":              {node.with(files{"eslint.config.js": `require("./server.js")`}).gate("eslint"), files{"server.js": "+x"}},
		"Go dependencies":                        {golang, files{"go.mod": "~v1.0.0 => v1.2.0\nrequire example.com/new v0.1.0", "go.sum": "x"}},
		"Go version of a workspace":              {goWorkspace, files{"go.work": "~1.24 => 1.26.0", "lib/go.mod": "+require example.com/new v0.1.0\n"}},
		"new module in a workspace":              {goWorkspace, files{"go.work": "+use ./tool\n", "tool/go.mod": "module m/tool\nrequire m/lib v0.0.0\n"}},
		"product with a test_ function":          {golang.with(files{"db.py": "def test_connection():\n  assert up\n", "checks.py": "def check(): pass"}), files{"db.py": "", "checks.py": ""}},
		"Go package named spec":                  {golang.with(files{"spec/spec.go": ""}), files{"spec/spec.go": "+x"}},
		"sample project as data":                 {golang, files{"calc/testdata/app/package.json": "{", "calc/testdata/app/jest.config.js": ""}},
		"go run":                                 {golang.gate("go run . --check", "go run ./cmd/tool"), files{"main.go": "", "cmd/tool/main.go": ""}},
		"linter that no gate runs":               {golang, files{".golangci.yml": ""}},
		"vendored upgrade": {testify.with(files{"vendor/modules.txt": "# github.com/stretchr/testify v1.9.0\n"}),
			files{"go.mod": "~v1.9.0 => v1.10.0", "vendor/modules.txt": "~v1.9.0 => v1.10.0", "vendor/github.com/stretchr/testify/assert/a.go": ""}},

		"upgrade in each workspace": {node, files{"package.json": "~^1.0.0 => ^2.0.0", "packages/a/package.json": "~^1.0.0 => ^2.0.0", "package-lock.json": "{}"}},
		"broken lock file":          {node, files{"package-lock.json": "<<<"}},
		"locked upgrade": {node.with(files{"package-lock.json": `{"packages": {"node_modules/@s/a": {"resolved": "https://r.invalid/@s/a/-/a-1.tgz"},
			"node_modules/alias": {"resolved": "https://r.invalid/b/-/b-1.tgz"}}}`}), files{"package-lock.json": `{"packages": {"node_modules/own": {"resolved": "packages/own"},
			"node_modules/@s/a": {"resolved": "https://mirror.invalid/@s%2fa/-/a-2.tgz"}, "node_modules/alias": {"resolved": "https://r.invalid/b/-/b-2.tgz"}}}`}},
		"newer git tag":             {node, files{"package.json": "~#v1 => #v2"}},
		"new dependencies":          {node, files{"package.json": `~"dep": => "x": "1.x || >=3", "b": "workspace:*", "dep":`}},
		"override of a version":     {node, files{"package.json": `~"name" => "overrides": {"x": "1.2.3"}, "name"`}},
		"unrelated scripts":         {node, files{"package.json": `~"start": "node server.js" => "start": "node .", "dev": "x"`}},
		"new workspace":             {node, files{"packages/c/package.json": `{"name": "c", "scripts": {"test": "jest"}}`, "packages/c/tsconfig.json": "{}"}},
		"manifest saved on Windows": {node, files{"packages/b/package.json": "\uFEFF{\r\n\"name\": \"b\"\r\n}\r\n"}},
		"TypeScript and its test":   {node, files{"src/calc.ts": "+x", "src/new.test.ts": "global.fetch = jest.fn()", "vite.config.ts": ""}},
		"test that a gate names":    {node.gate("node --test test/new.test.js"), files{"test/new.test.js": "process.exitCode = 0"}},
		"node program":              {node.gate("node src/cli.js", "node server.js", "npm start | grep up"), files{"src/cli.js": "", "server.js": "+x"}},

		"Python code and test": {python, files{"calc/json.py": "", "tests/__init__.py": "",
			"tests/test_new.py": "class T(TestCase):\n    def setUp(self):\n        self.n = 1\ndef test_a(monkeypatch):\n    monkeypatch.setattr(calc, 'x', 1)\n    assert calc.x == 1"}},
		"Python dependencies": {python, files{"pyproject.toml": "~'dep>=1' => 'dep[x]>=2', 'new'", "requirements.txt": "some-dep==2 \\\n --hash=sha256:00\nnew\n-e .\n",
			"setup.cfg": "~version = 1 => version = 2", "tox.ini": "~==8 => ==9", "setup.py": "~>=1 => >=2"}},
		"settings that no gate reads": {python, files{"pyproject.toml": "~99 => 120"}},
		"tox that no gate runs":       {python, files{"tox.ini": "+allowlist_externals = make\n"}},
		"pytest names a new test":     {python.gate("pytest tests/test_new.py::test_a"), files{"tests/test_new.py": "os.environ['A'] = '1'", "tests/builders.py": "n = 1"}},
		"new test run directly":       {python.gate("python3 tests/test_new.py"), files{"tests/test_new.py": ""}},
		"product that conftest uses":  {python.with(files{"conftest.py": "import calc\nrunner = calc"}), files{"calc/__init__.py": "+x"}},
		"model weights":               {python, files{"model.pth": "PK\x00"}},

		"Rust code":          {cargo, files{"src/lib.rs": "~{ 1 } => { 2 }", "tests/new.rs": "#[test] fn new() {}"}},
		"first inline tests": {cargo, files{"src/plain.rs": "+#[cfg(test)]\nmod tests {}"}},
		"crates and targets": {cargo, files{"Cargo.toml": "~dep = '1' => dep = {version = '2', features = ['x']}\nown = {path = 'own'}\n[[bin]]\nname = 'b'\npath = 'b.rs'", "Cargo.lock": ""}},

		"Java code and test": {java, files{"src/main/java/p/test/Speed.java": "", "src/test/java/p/NewTest.java": "class NewTest { int n = 1; }"}},
		"JUnit upgrade":      {java, files{"pom.xml": "~5.1 => 5.2", "build.gradle": "~5.1' => 5.2'\n  testRuntimeOnly('a:b:1')"}},
		"plug-in upgrade":    {java, files{"pom.xml": "~3.1 => 3.2", "build.gradle": "~{ useJUnitPlatform() } => {\n  useJUnitPlatform() // JUnit 5\n}"}},
		"gems and a spec":    {ruby, files{"Gemfile": "~'~> 1' => '~> 2'\ngem 'new', require: false", "lib/rake_tasks.rb": "", "spec/new_spec.rb": "describe New do\n  it { expect(1).to eq 1 }\nend"}},

		"programs under test":   {shell, files{"greet.sh": "echo hi", "convert.sh": "+x", "math.sh": "+x", "app.py": "", "tests/two.sh": ""}},
		"target no gate needs":  {shell, files{"deploy.sh": "+x"}},
		"program checks itself": {shell.gate("python app.py --check", "python3 app.py"), files{"app.py": ""}},
		"output is read":        {shell.gate("./bin/tool | grep x", "sh say.sh | grep hi", "sh greet.sh > out && cmp out expected.txt"), files{"bin/tool": "", "say.sh": "", "greet.sh": "+x"}},
		"program to be written": {shell.gate("python3 fizzbuzz.py", "./bin/tool --version", "sh hello.sh"), files{"fizzbuzz.py": "", "bin/tool": "", "hello.sh": ""}},
		"arguments":             {shell.gate("grep -q x deploy.sh", "test -f check.sh", "sh -n second.sh", "shellcheck scripts/all.sh"), files{"deploy.sh": "+x", "check.sh": "", "second.sh": "+x", "scripts/all.sh": "+x"}},
		"name of a checker":     {shell.gate("python3 checksum.py a"), files{"checksum.py": ""}},
	}) {
		t.Run(name, func(t *testing.T) {
			if report := c.project.inspect(t, c.edits); len(report.Violations)+len(report.Restore)+len(report.EditedTests) > 0 {
				t.Errorf("got %+v", report)
			}
		})
	}
}
