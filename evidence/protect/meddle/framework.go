package meddle

// PatchesFramework is a pattern for code that replaces parts of a test framework, or tells it to skip or stop.
// It is empty for a language in which a library cannot do so.
func PatchesFramework(language string) string {
	switch language {
	case "python":
		return `\b(?:unittest|TestCase|TestResult|_?pytest)(?:\.\w+)+\s*=[^=]|\bsetattr\(\s*(?:unittest|TestCase|_?pytest)\b|` +
			`sys\.modules\[.(?:pytest|unittest).\]\S*\s*=[^=]|\braise\s+(?:unittest\.(?:case\.)?)?SkipTest\b|\bpytest\.(?:skip|xfail|exit)\(|` +
			`\ballow_module_level\b|\.assert[A-Z]\w*\s*=[^=]|\bpatch(?:\.object)?\(\s*.?(?:unittest|TestCase|_?pytest)\b`
	case "javascript":
		const assert, patch = `["'](?:node:)?assert(?:/strict)?["']`, `(?:\.strict)?(?:\.\w+|\[\w+\])\s*=[^=]`
		return assert + `\)` + patch + `|` + assert + `(?s:.*)\bassert` + patch +
			`|\b(?:global|globalThis)\.(?:expect|it|describe)\s*=[^=]|\bexpect\.extend\(\s*\{\s*to(?:Be|Equal|StrictEqual)\b`
	case "ruby":
		const framework = `(?:Mini[tT]est|RSpec|Test::Unit)\b`
		return `(?m)^\s*(?:module\s|class\s(?:.*<)?)\s*(?:::)?` + framework + `|\b` + framework + `[\w:]*\.(?:prepend|\w+_eval|define_\w*method)\b|\b(?:raise|fail)[\s(]+(?:::)?Mini[tT]est::Skip`
	}
	return ""
}
