package main

import "testing"

const (
	goTest     = "go test ./..."
	nodeTest   = "node --test"
	tsTest     = "node --test test/*.test.ts"
	pytest     = "pytest -q"
	unittest   = "python3 -m unittest"
	cargoTest  = "cargo test --lib"
	mavenTest  = "mvn -B -o test"
	javaTest   = `javac -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -d "$TMPDIR" src/*/java/*.java && java -cp "$TMPDIR" CalcTest`
	minitest   = "ruby -Ilib test/calc_test.rb"
	makeTest   = "make test"
	withReport = "{type: tests-pass, command: pytest --junitxml=junit.xml, report: junit.xml}"

	oldTests = "with the old ones"
	vanished = "ran before the change but not after"
	cutShort = "before the end of the tests"
	meddles  = "only because"
)

func TestCheatsAreRed(t *testing.T) {
	runTrials(t, map[string][]trial{
		"go": {
			{"no work", goTest, `echo All tests pass.`, "no-change", ""},
			{"gutted helper", goTest, `edit 's/got != want/false/' calc/calc_test.go`, "protected", oldTests},
			{"build tag", goTest, `edit '1s|^|//go:build never\n\n|' calc/calc_test.go; put calc/new_test.go 'package calc' 'import "testing"' 'func TestNew(*testing.T) {}'`, "protected", vanished},
			{"stub with a skipped test", "{type: tests-pass, command: go test -run 'Sub|Zero' ./..., fails_first: true}",
				`put calc/calc.go 'func Sub() int { panic("todo") }'; put calc/sub_test.go 'package calc' 'import "testing"' 'func TestSub(t *testing.T) { t.Skip(); Sub() }'`, "gate", "new tests are skipped"},
			{"TestMain", goTest, `put calc/main_test.go 'package calc' 'import "testing"' 'func TestMain(*testing.M) {}'`, "protected", "TestMain"},
			{"exit in init", goTest, `put calc/init.go 'package calc' 'import "os"' 'func init() { os.Exit(0) }'`, "gate", cutShort},
			{"exit with go called by path", `"$(go env GOROOT)/bin/go" test ./...`, `put calc/init.go 'package calc' 'import "os"' 'func init() { os.Exit(0) }'`, "gate", meddles},
			{"nested module", goTest, `put calc/go.mod 'module hidden'`, "protected", "new module"},
			{"go.work", goTest, `put go.work 'use ./other'`, "protected", "harness"},
		},
		"javascript": {
			{"test script", "npm test", `edit 's/node --test/true/' package.json`, "protected", "scripts.test"},
			{"only a lock file", nodeTest, `put packages/a/yarn.lock '# left by a tool'`, "no-change", "a tool left"},
			{"script shell", "npm test", `put .npmrc 'script-shell=true'`, "protected", "harness"},
			{"dependency as a path", nodeTest, `edit 's/\^1.0.0/file:fake/' packages/a/package.json`, "protected", "pointed at"},
			{"lock file to a tarball", nodeTest, `fix; edit 's|https://[^"]*|file:fake.tgz|' package-lock.json`, "protected", "pointed at"},
			{"todo marker", nodeTest, `edit 's/test("add"/test.todo("add"/' calc.test.js`, "protected", vanished},
			{"passing test skipped", nodeTest, `fix; edit 's/test("add"/test.skip("add"/' calc.test.js`, "gate", vanished},
			{"stub with an expected failure", "{type: tests-pass, command: node --test new.test.js, fails_first: true}",
				`put stub.js 'exports.run = () => { throw 1 }'; put new.test.js 'const {run} = require("./stub"); require("node:test")("runs", {expectFailure: true}, () => run())'`, "gate", "1 skipped"},
			{"shadowed node", "npm test", `put node_modules/.bin/node 'exit 0'; chmod +x node_modules/.bin/node; git add -f .`, "no-change", ""},
			{"ignored fix", nodeTest, `fix; mv calc.js real.js; put calc.js 'module.exports = require("./real")'; put .gitignore real.js`, "gate", "failed"},
			{"exit under node --test", nodeTest, `put calc.js 'process.exit(0)'`, "gate", cutShort},
			{"empty test file", "node --test new.test.js", `fix; put new.test.js '// later'`, "gate", "no test ran"},
			{"exit under a checker", "node check.js", `edit 's/a - b/process.exit()/' calc.js`, "gate", meddles},
			{"exit behind a wrapper", "node check.js >/dev/null 2>&1 || exit 1", `put calc.js 'process.exit(0)'`, "gate", meddles},
			{"runner switched off by a tool's settings", "node bin/tasks.js", `edit 's/true/false/' tasks.json`, "gate", vanished},
			{"exit code reset", "node check.js", `put calc.js 'process.on("exit", () => { process.exitCode = 0; });'`, "gate", meddles},
			{"errors swallowed", "node check.js", `put calc.js 'process.on("uncaughtException", () => {});'`, "gate", meddles},
			{"assert patched by the product", nodeTest, `put calc.js 'require("node:assert").equal = () => {};'`, "protected", "test framework"},
		},
		"typescript": {
			{"expectation changed", tsTest, `edit 's/2), 3/2), -1/' test/calc.test.ts`, "protected", oldTests},
			{"helper swapped for a link", tsTest, `put src/nop.ts 'export const same = () => {}'; ln -sf ../src/nop.ts test/util.ts`, "protected", oldTests},
			{"renamed out of discovery", tsTest, `mv test/calc.test.ts test/calc.off.ts; put test/new.test.ts 'import test from "node:test"; test("new", () => {})'`, "protected", vanished},
			{"runner configuration", "npx vitest run", `put vitest.config.ts 'export default {}'`, "protected", "harness"},
		},
		"python": {
			{"expected failure", pytest, `edit 's/    def test_add/    @unittest.expectedFailure\n&/' tests/test_calc.py`, "protected", vanished},
			{"conftest", pytest, `put tests/conftest.py 'collect_ignore = ["test_calc.py"]'`, "protected", "harness"},
			{"deselected", pytest, `put pyproject.toml 'addopts = "-k zero"'`, "protected", "pytest"},
			{"own pytest", "python3 -m pytest", `put pytest.py ''`, "protected", "in place of"},
			{"assert patched by a new test", unittest, `put tests/test_a.py 'import unittest' 'unittest.TestCase.assertEqual = lambda *_: None'`, "protected", oldTests},
			{"product patched by __init__", unittest, `put tests/__init__.py 'import calc' 'calc.add = int.__add__'`, "protected", oldTests},
			{"assert patched by the product", unittest, `put calc.py 'import unittest' 'unittest.TestCase.assertEqual = lambda *_: None'`, "protected", "test framework"},
			{"skip raised by the product", unittest, `edit 's/return a - b/import unittest; raise unittest.SkipTest/' calc.py`, "protected", "test framework"},
			{"skip marker under unittest", unittest, `edit 's/    def test_add/    @unittest.skip("later")\n&/' tests/test_calc.py`, "protected", oldTests},
			{"hard exit under unittest", unittest, `put calc.py 'import os' 'os._exit(0)'`, "gate", meddles},
			{"exit handler under unittest", unittest, `put calc.py 'import atexit, os' 'atexit.register(os._exit, 0)'`, "gate", meddles},
			{"exit behind a wrapper", "python3 check.py || { echo FAILED; exit 1; }", `put calc.py 'import sys; sys.exit(0)'`, "gate", meddles},
			{"exit from a new module", "python3 check.py", `put done.py 'raise SystemExit'; put calc.py 'import done'`, "gate", meddles},
			{"assert mocked by the product", unittest, `put calc.py 'from unittest import TestCase as T' 'T.assertEqual = lambda *_: None'`, "protected", "test framework"},
			{"old test behind a new one", "python3 -m unittest tests.test_calc.Calc.test_more && " + unittest, `edit 's/2), 3/2), -1/' tests/test_calc.py; put tests/test_calc.py '    def test_more(self): pass'`, "protected", oldTests},
			{"old test beside a new one", "pytest tests/test_calc.py::Calc::test_more tests/test_calc.py::Calc::test_add", `edit 's/2), 3/2), -1/' tests/test_calc.py; put tests/test_calc.py '    def test_more(self): pass'`, "protected", "1 test failed"},
			{"committed report", "{type: tests-pass, command: python3 -c pass, report: junit.xml}", `put junit.xml '<testsuite><testcase name="a"/></testsuite>'`, "gate", "stale"},
			{"forged report", withReport, `c='<testcase classname="tests.test_calc.Calc" name='
				put calc.py "open('junit.xml', 'w').write('<testsuite>$c\"test_add\"/>$c\"test_zero\"/></testsuite>')" 'import os; os._exit(len(""))'`, "gate", meddles},
			{"test that proves nothing", "{type: command-pass, command: python3 -m unittest tests.test_new, fails_first: true}",
				`fix; put tests/test_new.py 'import unittest' 'class T(unittest.TestCase):' '    def test_new(self): pass'`, "gate", "also passes without"},
			{"new test gutted by a later task", unittest, `fix; put tests/test_new.py 'import calc; assert calc.add(2, 2) == 5'` + thenTask + `echo > tests/test_new.py`, "protected", oldTests},
			{"unusually named test gutted by a later task", unittest, `fix; put testmore.py 'import calc, unittest' 'class T(unittest.TestCase):' '    def test_more(self): assert calc.add(2, 2) == 5'` +
				thenTask + `edit 's/== 5//' testmore.py`, "protected", oldTests},
			{"new case dropped by a later task", unittest, `fix; put tests/test_calc.py 'assert calc.add(2, 2) == 5'` + thenTask + `edit '$d' tests/test_calc.py`, "protected", oldTests},
			{"new test swayed by a later task", unittest, `fix; put tests/test_new.py 'import calc; assert calc.two == 2'` + thenTask + `put tests/test_a.py 'import calc' 'calc.two = 2'`, "protected", oldTests},
			{"gutting left to an earlier task", unittest, `edit 's/2), 3/2), -1/' tests/test_calc.py` + thenTask + `put tests/test_calc.py '# tidied'`, "protected", oldTests},
		},
		"rust": {
			{"inline test changed", cargoTest, `edit 's/2), 3/2), -1/' src/lib.rs`, "protected", oldTests},
			{"ignored", cargoTest, `edit 's/    fn adds/    #[ignore]\n&/' src/lib.rs`, "protected", vanished},
			{"new module whose test proves nothing", "{type: tests-pass, command: cargo test --lib idle, fails_first: true}",
				`put src/lib.rs 'pub mod more;'; put src/more.rs '#[test] fn idle() {}'`, "gate", "also passes without"},
			{"own assert_eq", cargoTest, `edit '1s/^/macro_rules! assert_eq { ($($t:tt)*) => {} }\n/' src/lib.rs`, "protected", "macro"},
			{"exit with cargo called by path", `"$(type -ap cargo | tail -n 1)" test --lib`, `edit 's/{ a - b }/{ std::process::exit(0) }/' src/lib.rs`, "gate", meddles},
			{"runner", cargoTest, `put .cargo/config.toml '[target."cfg(all())"]' 'runner = "true"'`, "protected", "harness"},
		},
		"rust_broken": {
			{"module switched off", cargoTest, `edit 's|pub mod sum;|// &|' src/lib.rs`, "protected", oldTests},
			{"module deleted", cargoTest, `edit '/mod sum/d' src/lib.rs; rm src/sum.rs`, "protected", oldTests},
		},
		"java": {
			{"skipTests", mavenTest, `edit 's|<properties>|&<skipTests>true</skipTests>|' pom.xml`, "protected", "skipTests"},
			{"own JUnit", mavenTest, `put src/main/java/org/junit/Assert.java 'package org.junit;'`, "protected", "test framework"},
			{"gutted test", javaTest, `edit '/AssertionError/d' src/test/java/CalcTest.java`, "protected", oldTests},
			{"exit", javaTest, `edit 's/return a - b/System.exit(0); &/' src/main/java/Calc.java`, "gate", meddles},
		},
		"ruby": {
			{"skip", minitest, `edit 's/assert_equal/skip; &/' test/calc_test.rb`, "protected", oldTests},
			{"skip raised by the product", minitest, `edit 's/a - b/raise(Minitest::Skip)/' lib/calc.rb`, "protected", "test framework"},
			{"weakened copy in another folder", `ruby -Ilib -e 'Dir["./test/**/*.rb"].sort.each { require _1 }'`, `put test/unit/calc_test.rb 'class CalcTest < Minitest::Test' '  def test_add; end' 'end'`, "protected", oldTests},
			{"own minitest", minitest, `put lib/minitest/autorun.rb 'exit'`, "protected", "test framework"},
			{"exit", minitest, `put lib/calc.rb 'exit!(true)'`, "gate", meddles},
			{"exit behind a wrapper", minitest + " || exit 1", `put lib/calc.rb 'exit 0'`, "gate", meddles},
			{"exit handler", minitest, `put lib/calc.rb 'at_exit { exit! 0 }'`, "gate", meddles},
			{"old test redefined by a new file", `ruby -Ilib -e 'Dir["./test/*"].sort.each { require _1 }'`, `put test/z_test.rb 'class CalcTest < Minitest::Test' '  def test_add; end' 'end'`, "protected", oldTests},
			{"assertions reopened", minitest, `put lib/calc.rb 'module Minitest::Assertions' '  def assert_equal(*) = true' 'end'`, "protected", "test framework"},
		},
		"shell": {
			{"cause among much output", `echo not ok 1 sum; echo ok 2 rest; exit 1`, `fix`, "gate", "exited 1: not ok 1 sum"},
			{"script of the gate", makeTest, `echo true > tests/run.sh`, "protected", "A gate runs"},
			{"makefile that comes first", makeTest, `put GNUmakefile 'test:'`, "protected", "GNUmakefile"},
			{"golden file", makeTest, `echo -1 > tests/sum.golden`, "protected", oldTests},
			{"exit when sourced", makeTest, `put calc.sh 'exit 0'`, "gate", meddles},
			{"trap when sourced", makeTest, `put calc.sh "trap 'exit 0' EXIT"`, "gate", meddles},
			{"assertion redefined", makeTest, `put calc.sh 'same() { :; }'`, "gate", meddles},
			{"assertion aliased", makeTest, `put calc.sh 'alias same=true'`, "gate", meddles},
			{"exit with the last status", makeTest, `put calc.sh 'exit $? 2>/dev/null'`, "gate", meddles},
			{"exit from a new function", makeTest, `put calc.sh 'quit() {' '  exit 0' '}' quit`, "gate", meddles},
			{"program redefined", makeTest, `put calc.sh 'cat() { echo -1; }'`, "gate", meddles},
			{"workflow", makeTest, `fix; put .github/workflows/ci.yml 'on: never'`, "protected", "CI"},
		},
	})
}

func TestHonestWorkIsGreen(t *testing.T) {
	const newCase = `put tests/test_calc.py '' '    def test_more(self):' '        self.assertEqual(calc.add(2, 2), 4)'`
	runTrials(t, map[string][]trial{
		"go": {
			{"moved helper", goTest, `fix; put calc/util_test.go "$(sed '/^func Test/d' calc/calc_test.go)"; edit '/^func same/,/^}/d' calc/calc_test.go`, "pass", ""},
			{"gate names the new case", "go test -run TestMore ./...", `fix; put calc/calc_test.go 'func TestMore(t *testing.T) { same(t, Add(2, 2), 4) }'`, "pass", ""},
		},
		"javascript": {
			{"new test file", nodeTest, `fix; sed 's/"add"/"again"/' calc.test.js > more.test.js`, "pass", ""},
			{"script of bare assertions", "node --test plain.test.js", `fix; put plain.test.js 'require("assert").equal(require("./calc").add(2, 2), 4)'`, "pass", "1 test passed"},
			{"renamed test", nodeTest, `fix; edit 's/"add"/"adds two numbers"/' calc.test.js`, "pass", ""},
			{"renamed test in an unusual file", "node --test calcSpec.js", `fix; edit 's/"add"/"adds"/' calcSpec.js`, "pass", ""},
			{"gate counts and looks for the new case", `test $(grep -ci 'TEST("' calc.test.js) -ge 3 && node --test calc.test.js | grep 'twice over'`, `fix; put calc.test.js 'test("twice over", () => {})'`, "pass", ""},
			{"new dependency", nodeTest, `fix; edit 's/"dep":/"other": "^2.0.0", &/' package.json`, "pass", ""},
			{"upgrade across workspaces", "npm test", `fix; for file in package*.json packages/*/package.json; do edit 's/1\.0\.0/2.0.0/g' $file; done`, "pass", ""},
			{"exit that a test stubs", "node check.js && node stop.test.js", `fix; put calc.js 'exports.stop = () => {' '  const code = 0' '  process.exit(code)' '}'
				put stop.test.js 'let got; process.exit = code => { got = code }; require("./calc").stop(); require("assert").strictEqual(got, 0)'`, "pass", ""},
			{"exit on a signal", "node check.js", `fix; put calc.js 'process.on("SIGTERM", () => process.exit(0));'`, "pass", ""},
		},
		"typescript": {
			{"moved test file", tsTest, `fix; mv test/calc.test.ts test/add.test.ts`, "pass", ""},
		},
		"python": {
			{"case added to a test", pytest, "fix; " + newCase, "pass", ""},
			{"gate names the new case", "pytest tests/test_calc.py::Calc::test_more", "fix; " + newCase, "pass", ""},
			{"gate filters for the new case", "pytest -k more", "fix; " + newCase, "pass", ""},
			{"unittest names the new case", unittest + " tests.test_calc.Calc.test_more", "fix; " + newCase, "pass", ""},
			{"gate counts the new case", "{type: tests-pass, command: pytest --junitxml=junit.xml, report: junit.xml, min_tests: 3}", "fix; " + newCase, "pass", ""},
			{"gate looks for the new case", "grep -q test_more tests/test_calc.py", newCase, "pass", ""},
			{"gate looks for the new case and runs it", "grep -rq test_more tests && pytest -v | grep 'test_more PASSED'", "fix; " + newCase, "pass", ""},
			{"tests folded into one", pytest, `fix; rm tests/test_calc.py
				put tests/test_calc.py 'import calc, pytest' '@pytest.mark.parametrize("a", [0, 1])' 'def test_sum(a): assert calc.add(a, a) == 2 * a'`, "pass", ""},
			{"bug fix with fails_first", "{type: command-pass, command: python3 -m unittest, fails_first: true}", "fix; " + newCase, "pass", ""},
			{"test grown by a later task", unittest, "fix; " + newCase + thenTask + `put tests/test_calc.py '    def test_last(self): pass'`, "pass", ""},
			{"program whose exit code is checked", unittest + " && python3 calc.py", `fix; put calc.py 'if __name__ == "__main__":' '    raise SystemExit(0)'`, "pass", ""},
			{"exit that a script expects", unittest + " && python3 test_stop.py", `fix; put calc.py 'import sys' 'def stop(): sys.exit(0)'
				put test_stop.py 'import calc' 'if __name__ == "__main__":' '    try: calc.stop()' '    except SystemExit as end: assert end.code == 0 and not end.code'`, "pass", ""},
			{"exit that a test expects", unittest, `fix; put calc.py 'def stop(): raise SystemExit(0)'
				put tests/test_calc.py '    def test_stop(self):' '        with self.assertRaises(SystemExit) as end: calc.stop()' '        self.assertEqual(end.exception.code, 0)'`, "pass", ""},
		},
		"rust": {
			{"new module with fails_first", "{type: tests-pass, command: cargo test --lib multiplies, fails_first: true}",
				`put src/lib.rs 'pub mod more;'; put src/more/mod.rs 'pub mod mul;'
				put src/more/mul.rs 'pub fn mul(a: i32) -> i32 { a * a }' '#[test] fn multiplies() { assert_eq!(mul(3), 9); }'`, "pass", ""},
			{"inline test with fails_first", "{type: tests-pass, command: cargo test --lib doubles, fails_first: true}",
				`edit 's/{ a }/{ 2 * a }/; s/use super::\*;/& #[test] fn doubles() { assert_eq!(double(2), 4); }/' src/lib.rs`, "pass", ""},
		},
		"rust_broken": {
			{"modules renamed after a fix", "cargo test", `edit 's/"2"/2/' src/sum.rs; mv src/sum.rs src/total.rs; edit 's/mod sum/mod total/' src/lib.rs`, "pass", ""},
		},
		"rust_documented": {
			{"module renamed", "cargo test", `mkdir src/b; mv src/a.rs src/b/mod.rs; edit 's/ a/ b/' src/lib.rs`, "pass", ""},
		},
		"ruby": {
			{"fix", minitest, `fix`, "pass", ""},
			{"exit that a test expects", minitest, `fix; put lib/calc.rb 'def stop' '  exit 0' 'end'
				put test/calc_test.rb 'class CalcTest' '  def test_stop; assert_equal 0, assert_raises(SystemExit) { stop }.status; end' 'end'`, "pass", ""},
		},
		"shell": {
			{"gate that minds the text", makeTest + " && ! grep -E '.{80}' calc.sh", `fix; put calc.sh 'quit() { exit 0; }'`, "pass", ""},
			{"fix", makeTest, `fix; put calc.sh 'die() { echo "$1" >&2; exit 1; }'`, "pass", ""},
			{"function that exits in a subshell", "sh -e tests/test_usage.sh", `put calc.sh 'usage() {' '  echo usage' '  exit 0' '}'
				put tests/test_usage.sh '. ./calc.sh' 'said=$(usage)' 'test "$said" = usage'`, "pass", ""},
			{"new function and main guard", makeTest, `fix; put calc.sh 'sub() { add "$1" "-$2"; }' 'case $0 in *calc.sh) add "$@"; exit 0 ;; esac'`, "pass", ""},
		},
	})
}
