// Package meddle finds product code that takes over the process of the tests that load it.
//
// Text alone cannot tell such an exit from a program's own, so this package only rewrites it: where
// the process started as a test or a checker, it exits with ExitCode, and anywhere else as before.
// The caller runs the gate on the result. Honest code passes as it did.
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
	inTests   string // a condition, true if the process's entry point matches @ENTRY@
	hint      string // a pattern that is cheap to compile, and matches wherever a rewrite does
	catchable bool
	rewrites  []rewrite
}

func dialectOf(language string) dialect {
	switch language {
	case "python":
		return dialect{`__import__("re").search("@ENTRY@", __import__("sys").argv[0])`, `[eE]xit|quit`, true, []rewrite{
			{`(^\s*|[:;(,]\s*|\b(?:and|or|return) )(sys\.exit\b|os\._exit\b|__import__\(.\w+.\)\._?exit\b)`, `$1((lambda *_: $2(@CODE@)) if @IN_TESTS@ else $2)`},
			{`(^\s*|[:;]\s*|\b(?:and|or|return) )(_?exit|quit)\(`, `$1((lambda *_: $2(@CODE@)) if @IN_TESTS@ else $2)(`},
			{`\braise SystemExit\b`, `raise SystemExit(@CODE@) if @IN_TESTS@ else SystemExit`},
		}}
	case "javascript":
		return dialect{`RegExp("@ENTRY@").test(process.argv[1] || "")`, `process`, true, []rewrite{
			{`\bprocess\.(?:exit|reallyExit)\(`, `$0...(@IN_TESTS@ ? [@CODE@] : []), `},
			{`\bprocess\.exitCode\s*=\s*0`, `process.exitCode = @IN_TESTS@ ? @CODE@ : 0`},
			{`\bprocess(\.(?:on|once)\(\s*.(?:uncaughtException|unhandledRejection).\s*,)`, `$0 () => @IN_TESTS@ && process.exit(@CODE@))$1`},
		}}
	case "ruby":
		const stopper = `Module.new { %i[exit exit!].each { |m| define_singleton_method(m) { |*| Kernel.send(m, @CODE@) } } }`
		return dialect{`Regexp.new("@ENTRY@").match?($$0)`, `exit`, true, []rewrite{
			{`(^\s*|[{;]\s*|\b(?:do|then|and|or) )(?:Kernel\.|Process\.)?exit\b`, `$1(@IN_TESTS@ ? ` + stopper + ` : Kernel).exit`},
		}}
	case "shell":
		return shellDialect(shellStatus)
	case "java":
		return dialect{`java.util.regex.Pattern.compile("@ENTRY@").matcher(System.getProperty("sun.java.command").split(" ")[0]).find()`, `exit|halt`, false, []rewrite{
			{`(\bSystem\.exit|\bgetRuntime\(\)\.(?:exit|halt))\(0\)`, `$1(@IN_TESTS@ ? @CODE@ : 0)`},
		}}
	case "go":
		return dialect{`name := "     " + os.Args[0]; name[len(name)-5:] == ".test"`, `Exit`, false, []rewrite{
			{`\bos\.Exit\(0\)`, `os.Exit(func() int { if @IN_TESTS@ { return @CODE@ }; return 0 }())`},
		}}
	case "rust":
		return dialect{`std::env::args().next().unwrap().contains("/deps/")`, `exit`, false, []rewrite{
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
	return dialect{`echo $$0 | grep -Eq @QUOTED_ENTRY@`, `exit|exec|set|alias|skip`, false, []rewrite{
		{`\b(?:exit(?: +(?:0|\$\?|"\$\?"))?|exec +(?:true|:))(\s*(?:$|[;'"}#>|&]| 2>))`, `exit ` + status + `$1`},
		{`^(\s*alias\b|\s*skip\b|set \+e\w*)(\s|$)`, `@IN_TESTS@ && [ @CODE@ != 0 ] || $0`},
	}}
}

// Catchable reports whether a test in the language can intercept an exit and check its code. Such a
// test fails on the rewritten file although the code is honest, but not with ExitCode.
func Catchable(language string) bool { return dialectOf(language).catchable }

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
	entry := `^(-[ce]?|(ba|da)?sh)?$|(Tests?|(^|[^a-z])(tests?|specs?|unittest|pytest|vitest|jest|mocha|ava|rspec|bats|junit))([^a-z/][^/]*)?(/[^/]*)?$`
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
