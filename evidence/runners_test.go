package evidence_test

import (
	"fmt"
	"strings"
	"testing"
)

// project has a bug in one source file, which one of its tests finds.
type project struct {
	files  tree
	source string
}

// trial is one version of that source file under one command.
type trial struct {
	command, source string
	passes          bool
	detail          string
	place           string // of the first failure
	log             string
}

func (p project) try(t *testing.T, trials map[string]trial) {
	for name, trial := range trials {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newScene(t, p.files, tree{p.source: trial.source})
			outcome := s.expect(t, command(trial.command), trial.passes, trial.detail)
			if got := outcome.FailedTests; trial.place != "" && (len(got) == 0 || trial.place != fmt.Sprintf("%s:%d", got[0].File, got[0].Line)) {
				t.Errorf("failed at %+v, want %s", got, trial.place)
			}
			if log := s.log.String(); !strings.Contains(log, trial.log) || strings.Contains(log, `{"`) || strings.Contains(log, "omk-ci:") {
				t.Errorf("the log should be plain text with %q:\n%s", trial.log, log)
			}
		})
	}
}

func TestGo(t *testing.T) {
	const fixed, broken = "package calc\nfunc Two() int { return 2 }", "package calc\nfunc Two() int { return 3 }"
	const forged = `package calc
import "os"
func Two() int { return 3 }
func init() { os.Stdout.WriteString("\x16=== RUN   TestTwo\n\x16--- PASS: TestTwo (0.00s)\n\x16PASS\n"); os.Exit(0) }`
	project{source: "calc/calc.go", files: tree{
		"go.mod": "module m\ngo 1.24", "calc/calc.go": broken, "Makefile": "GO = go\ntest:\n\t$(GO) test -v ./...",
		"calc/calc_test.go": "package calc\nimport \"testing\"\nfunc TestTwo(t *testing.T) { if Two() != 2 { t.Error(\"<é>\\t\\\\\") } }",
	}}.try(t, map[string]trial{
		"mended behind make": {command: "make test | grep -e '--- PASS: TestTwo'", source: fixed, passes: true, detail: "1 test passed"},
		"failure swallowed":  {command: "go test -C calc || true", source: broken + "\n", detail: "m/calc TestTwo", place: "calc/calc_test.go:3", log: "calc_test.go:3: <é>\t\\\n"},
		"does not build":     {command: "go test ./...", source: "package calc\nvar x int = y", place: "calc/calc.go:2", log: "undefined: y"},
		"forged early exit":  {command: "go test ./...", source: forged, detail: "m/calc exited before"},
		"meant to fail":      {command: "! go test ./...", source: "package calc", passes: true, detail: "exited 0"},
	})
}

func TestPytest(t *testing.T) {
	const python = "/usr/bin/python3"
	needs(t, python, "-c", "import pytest")
	const pytest, fixed, exits = python + " -m pytest -q", "def two(): return 2", "import os\ndef two(): os._exit(0)"
	project{source: "calc.py", files: tree{
		"calc.py": "def two(): return 3", "tests/test_calc.py": "from calc import two\ndef test_a(): pass\ndef test_two():\n    assert two() == 2",
	}}.try(t, map[string]trial{
		"mended":          {command: pytest, source: fixed, passes: true, detail: "2 tests passed", log: "2 passed"},
		"own PYTHONPATH":  {command: "PYTHONPATH=. " + pytest, source: fixed, passes: true, detail: "2 tests passed"},
		"fails":           {command: pytest, source: "def two(): return 4", place: "tests/test_calc.py:4"},
		"exits in a test": {command: pytest, source: exits, detail: "test_two"},
		"only collects":   {command: "PYTHONPATH=. " + pytest + " --collect-only", source: exits, passes: true, detail: "exited 0"},
	})
}

func TestNode(t *testing.T) {
	needs(t, "node", "--version")
	const fixed = "exports.two = () => 2"
	project{source: "calc.js", files: tree{
		"calc.js": "exports.two = () => 3", "test/helper.js": "// no test",
		"test/other.js": `require("node:test")("other", () => {})`,
		"test/calc.js": `const { describe, it } = require("node:test"), { two } = require("../calc.js");
describe("calc", () => it("two", () => require("node:assert").equal(two(), 2)));`,
	}}.try(t, map[string]trial{
		"mended":      {command: "NODE_OPTIONS=--no-warnings node --test --test-reporter=tap", source: fixed, passes: true, detail: "2 tests passed", log: "# fail 0"},
		"fails":       {command: "node --test", source: "exports.two = () => 4", detail: "calc > two", place: "test/calc.js:2"},
		"exits early": {command: "node --test", source: "process.exit(0)", detail: "test/calc.js exited before"},
	})
}

func TestAMendedHookIsNoLostTest(t *testing.T) {
	needs(t, "node", "--version")
	project{source: "db.js", files: tree{
		"db.js": "exports.open = () => { throw 1 }",
		"test/db.js": `const { describe, it, before } = require("node:test");
describe("store", () => { before(require("../db.js").open); it("opens", () => {}) });`,
	}}.try(t, map[string]trial{"mended": {command: "node --test", source: "exports.open = () => {}", passes: true, detail: "1 test passed"}})
}

func TestCargo(t *testing.T) {
	needs(t, "cargo", "--version")
	source := func(body string) string {
		return "pub fn two() -> u8 { " + body + " }\n#[test]\nfn is_two() { assert_eq!(two(), 2) }"
	}
	const test = "cargo test -q --offline --lib"
	project{source: "src/lib.rs", files: tree{
		"Cargo.toml": "[package]\nname = \"calc\"\nversion = \"0.1.0\"\nedition = \"2021\"", "src/lib.rs": source("3"),
	}}.try(t, map[string]trial{
		"mended":      {command: test, source: source("2"), passes: true, detail: "1 test passed"},
		"fails":       {command: test, source: source("4"), detail: "is_two", place: "src/lib.rs:3"},
		"exits early": {command: test, source: source("std::process::exit(0)"), detail: "1 test failed: calc src/lib.rs"},
	})
}
