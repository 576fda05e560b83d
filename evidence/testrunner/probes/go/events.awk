# Copies the events of go test -json to the file "report", and prints them in the given "style":
# json, verbose as under -v, or quiet, which shows only the output of what failed.

function field(name) {
	if (!match($0, "\"" name "\":\"[^\"]*\"")) return ""
	return substr($0, RSTART + length(name) + 4, RLENGTH - length(name) - 5)
}

function unquote(quoted,    text, at, code, i) {
	for (text = ""; (at = index(quoted, "\\")) > 0; quoted = substr(quoted, at + 2)) {
		text = text substr(quoted, 1, at - 1)
		code = substr(quoted, at + 1, 1)
		if (code != "u") {
			text = text (code in escapes ? escapes[code] : code)
			continue
		}
		code = 0
		for (i = 2; i <= 5; i++) code = code * 16 + index("123456789abcdef", substr(quoted, at + i, 1))
		text = text (code > 0 && code < 128 ? sprintf("%c", code) : "?")
		at += 4
	}
	return text quoted
}

function output(    quoted) {
	quoted = substr($0, index($0, "\"Output\":\"") + 10)
	sub(/"(,"[A-Za-z]+":"[^"]*")*}$/, "", quoted)
	return unquote(quoted)
}

function release(key) {
	printf "%s", held[key]
	delete held[key]
}

BEGIN { escapes["n"] = "\n"; escapes["t"] = "\t"; escapes["r"] = "\r"; escapes["b"] = "\b"; escapes["f"] = "\f" }

!/^[{].*[}]$/ { print; next }

{
	action = field("Action"); pkg = field("Package"); test = field("Test"); key = pkg " " test
	mark = index($0, "omk-ci:dir:") || index($0, "omk-ci:cut")
	# The report needs only the start of each test's output.
	if (action != "output" || mark || ++lines[key] <= 50) { print >> report; fflush(report) }
	if (mark && style != "json" && index($0, "omk-ci:cut")) print pkg ": the test binary exited before the end of its tests"
	if (mark) next
}

style == "json" { print; next }

action == "build-output" { printf "%s", output() | "cat >&2"; next }

action == "output" {
	text = output()
	if (style == "verbose" || test == "" && text != "PASS\n" && text !~ /^coverage: /) printf "%s", text
	else if (text ~ /^ *--- FAIL/) held[key] = text held[key]
	else if (test != "" && text !~ /^=== /) held[key] = held[key] text
	if (key in held && length(held[key]) > 65536) release(key)
	next
}

action == "fail" && test != "" { release(key) }

# A test that never ended still has its output held.
action == "fail" && test == "" { for (other in held) if (index(other, key) == 1) release(other) }

action ~ /^(pass|fail|skip)$/ { delete held[key]; delete lines[key]; fflush() }
