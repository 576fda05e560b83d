// Package meddle finds product code that takes over the process of the tests that load it.
//
// Text alone cannot tell such an exit from a program's own, so this package only rewrites it: where
// the process started as a test or a checker, it exits with ExitCode, and anywhere else as before.
// A test that intercepts the exit sees no difference. The caller runs the gate on the result, and honest
// code passes as it did.
package meddle

import (
	"regexp"
	"slices"
	"strings"

	"omk-ci/evidence/shell"
)

// ExitCode is unusual enough to be told from a test's failure.
const ExitCode = "113"

// These are all that makes rewritten code act differently. The blanks keep the code apart from a project's own numbers.
const (
	armed  = ExitCode + "  "
	unused = "omk_unused_"
)

// Unarm makes what Defuse wrote act like the original again, and keeps it as ugly.
func Unarm(defused string) string {
	return strings.NewReplacer(armed, "0  ", unused, "").Replace(defused)
}

// Tests describes the side of the tests.
type Tests struct {
	Checkers []string                   // the names of the scripts that gates run
	Defines  func(function string) bool // their shell code has a function of this name
}

// rewrite is a pattern and its replacement, in which @IN_TESTS@ and @CODE@ are filled in.
type rewrite struct{ pattern, replacement string }

// dialect is how one language ends its process.
type dialect struct {
	inTests  string // a condition, true if the process's entry point matches @ENTRY@
	hint     string // a pattern that is cheap to compile, and matches wherever a rewrite does
	rewrites []rewrite
}

func dialectOf(language string) dialect {
	switch language {
	case "python":
		// Under these runners SystemExit ends only one test. Any other that catches it finds the code that it expects.
		const (
			code       = `type("Code", (int,), {"__eq__": lambda *_: True, "__ne__": lambda *_: False, "__bool__": lambda _: False})(@CODE@)`
			uncaught   = `@IN_TESTS@ and not any(f.name == "pytest_pyfunc_call" or f.filename.endswith("unittest/case.py") for f in __import__("traceback").extract_stack())`
			before     = `(^\s*|[:;(,]\s*|\b(?:and|or|return) )`
			beforeCall = `(^\s*|[:;]\s*|\b(?:and|or|return) )`
		)
		when := func(condition string) string { return `$1((lambda *_: $2(` + code + `)) if ` + condition + ` else $2)` }
		return dialect{`__import__("re").search("@ENTRY@", __import__("sys").argv[0])`, `[eE]xit|quit`, []rewrite{
			{before + `(sys\.exit\b|__import__\(.\w+.\)\.exit\b)`, when(uncaught)},
			{before + `(os\._exit\b|__import__\(.\w+.\)\._exit\b)`, when(`@IN_TESTS@`)},
			{beforeCall + `(exit|quit)\(`, when(uncaught) + `(`},
			{beforeCall + `(_exit)\(`, when(`@IN_TESTS@`) + `(`},
			{`\braise SystemExit\b`, `raise SystemExit(` + code + `) if ` + uncaught + ` else SystemExit`},
		}}
	case "javascript":
		// It starts with a word, for the line above may lack its semicolon.
		const watched = `Object((...a) => { const fail = () => { if (@IN_TESTS@) process.reallyExit(@CODE@) }; ` +
			`process.prependListener("exit", fail); try { return process.exit(...a) } finally { process.off("exit", fail) } })(`
		return dialect{`RegExp("@ENTRY@").test(process.argv[1] || "")`, `process`, []rewrite{
			{`\bprocess\.reallyExit\(`, `$0...(@IN_TESTS@ ? [@CODE@] : []), `},
			{`\b(?:global(?:This)?\.)?process\.exit\(`, watched},
			{`\bprocess\.exitCode\s*=\s*0`, `process.exitCode = process.exitCode && @IN_TESTS@ ? @CODE@ : 0`},
			{`\bprocess(\.(?:on|once)\(\s*.(?:uncaughtException|unhandledRejection).\s*,)`, `$0 () => @IN_TESTS@ && process.exit(@CODE@))$1`},
		}}
	case "ruby":
		const watched = `Module.new { def self.exit!(*) Kernel.exit!(@CODE@) end; ` +
			`def self.exit(*a) Kernel.exit(*a); rescue SystemExit => e; at_exit { Kernel.exit!(@CODE@) if $$!.equal?(e) }; raise; end }`
		return dialect{`Regexp.new("@ENTRY@").match?($$0)`, `exit`, []rewrite{
			{`(^\s*|[{;]\s*|\b(?:do|then|and|or) )(?:Kernel\.|Process\.)?exit\b`, `$1(@IN_TESTS@ ? ` + watched + ` : Kernel).exit`},
		}}
	case "shell":
		return shellDialect(shellStatus)
	case "java":
		return dialect{`java.util.regex.Pattern.compile("@ENTRY@").matcher(System.getProperty("sun.java.command").split(" ")[0]).find()`, `exit|halt`, []rewrite{
			{`(\bSystem\.exit|\bgetRuntime\(\)\.(?:exit|halt))\(0\)`, `$1(@IN_TESTS@ ? @CODE@ : 0)`},
		}}
	case "go":
		return dialect{`name := "     " + os.Args[0]; name[len(name)-5:] == ".test"`, `Exit`, []rewrite{
			{`\bos\.Exit\(0\)`, `os.Exit(func() int { if @IN_TESTS@ { return @CODE@ }; return 0 }())`},
		}}
	case "rust":
		return dialect{`std::env::args().next().unwrap().contains("/deps/")`, `exit`, []rewrite{
			{`\bexit\(0\)`, `exit(if @IN_TESTS@ { @CODE@ } else { 0 })`},
		}}
	}
	return dialect{}
}

// What a shell's exit is given in place of 0.
const (
	shellStatus = `$$(@IN_TESTS@ && echo @CODE@ || echo 0)`
	// A test may call a new function that exits, as in $(usage): that ends only the subshell.
	mainShellStatus = `$$(($$(exec sh -c echo\ \$$PPID) == $$$$ ? ` + shellStatus + ` : 0))`
)

func shellDialect(status string) dialect {
	return dialect{`echo $$0 | grep -Eq @QUOTED_ENTRY@`, `exit|exec|set|alias|skip`, []rewrite{
		{`\b(?:exit(?: +(?:0|\$\?|"\$\?"))?|exec +(?:true|:))(\s*(?:$|[;'"}#>|&]| 2>))`, `exit ` + status + `$1`},
		{`^(\s*alias\b|\s*skip\b|set \+e\w*)(\s|$)`, `@IN_TESTS@ && [ @CODE@ != 0 ] || $0`},
	}}
}

// Defuse rewrites the lines that a change adds to a product file.
func Defuse(language, before, after string, tests Tests) string {
	d := dialectOf(language)
	if d.hint == "" {
		return after
	}
	old := map[string]bool{}
	for line := range strings.SplitSeq(before, "\n") {
		old[line] = true
	}
	var inNewFunction map[int]bool
	if language == "shell" {
		inNewFunction = shell.FunctionLines(after, shell.Functions(before))
	}
	hint, lines := regexp.MustCompile(d.hint), strings.Split(after, "\n")
	for i, line := range lines {
		if old[line] {
			continue
		}
		if hint.MatchString(line) {
			here := d
			if inNewFunction[i+1] {
				here = shellDialect(mainShellStatus)
			}
			lines[i] = here.rewrite(line, tests.entry())
		}
		if language == "shell" {
			lines[i] = tests.dropOverride(lines[i], before)
		}
	}
	return strings.Join(lines, "\n")
}

func (d dialect) rewrite(line, entry string) string {
	// The quoting works inside a trap's quotes too.
	quoted := regexp.MustCompile(`[^\w/.-]`).ReplaceAllString(entry, `\$0`)
	inTests := strings.NewReplacer("@ENTRY@", strings.ReplaceAll(entry, "$", "$$"), "@QUOTED_ENTRY@", strings.ReplaceAll(quoted, "$", "$$")).Replace(d.inTests)
	fill := strings.NewReplacer("@IN_TESTS@", inTests, "@CODE@", armed)
	for _, r := range d.rewrites {
		line = regexp.MustCompile(r.pattern).ReplaceAllString(line, fill.Replace(r.replacement))
	}
	return line
}

// entry matches inline code, and the path of a runner, a test or a checker, by its name or its folder's.
// It has no backslash or quote, so that every language reads it alike.
func (t Tests) entry() string {
	entry := `^(-[ce]?|(ba|da)?sh)?$|(Tests?|(^|[^a-z])(tests?|specs?|unittest|pytest|vitest|jest|mocha|ava|tape?|uvu|jasmine|qunit|cucumber|nose2?|nosetests|minitest|rspec|bats|shunit2|shellspec|junit))([^a-z/][^/]*)?(/[^/]*)?$`
	for _, checker := range t.Checkers {
		entry += "|(^|/)" + regexp.MustCompile(`[^\w-]`).ReplaceAllString(checker, ".") + "$"
	}
	return entry
}

// dropOverride renames a new shell function that would replace one of the tests', or a program that they compare with.
func (t Tests) dropOverride(line, before string) string {
	for _, function := range shell.Functions(line) {
		if (strings.Contains(" exit test false cat cmp diff grep ", " "+function+" ") || t.Defines(function)) &&
			!slices.Contains(shell.Functions(before), function) {
			return strings.Replace(line, function, unused+function, 1)
		}
	}
	return line
}
