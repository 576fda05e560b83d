package sample

import (
	"fmt"
	"strings"

	"omk-ci/evidence/record"
)

type gates = []record.GateResult

// All is one run for each way that a run can end or stand.
func All() []Run {
	return []Run{Passed(), Failed(), verified(), refused(), stopped(record.VerdictCancelled), stopped(record.VerdictInterrupted)}
}

func gate(label string, outcome record.Outcome, seconds float64, log string) record.GateResult {
	kind, _, _ := strings.Cut(label, ":")
	outcome.ExitCodeOnly = kind == "command-pass"
	return record.GateResult{Type: kind, Label: label, Outcome: outcome, Seconds: seconds, Log: log}
}

func (b *builder) greenTests() record.GateResult {
	return gate("tests-pass: go test ./...", record.Passf("42 tests passed"), 9, b.store("logs/green.log", "ok  \tshop/auth\t0.412s\n"))
}

func (b *builder) redTests() record.GateResult {
	outcome := record.Failf("1 of 42 tests failed")
	outcome.FailedTests = []record.TestFailure{{Name: "TestExpiry", File: "auth/session_test.go", Line: 31, Message: "an expired session was accepted"}}
	return gate("tests-pass: go test ./...", outcome, 9, b.store("logs/red.log",
		"\x1b[31m--- FAIL: TestExpiry (0.00s)\x1b[0m\r\n    session_test.go:31: an expired session was accepted\nFAIL\nFAIL\tshop/auth\t0.398s\n"))
}

const patch = `diff --git a/auth/session.go b/auth/session.go
index 3b18e51..a9c0f2d 100644
--- a/auth/session.go
+++ b/auth/session.go
@@ -12,3 +12,6 @@ type Session struct {
 func (s Session) Valid(now time.Time) bool {
-	return s.User != ""
+	if s.User == "" {
+		return false
+	}
+	return now.Before(s.Expires) || s.Remember
 }
`

func coding(task string, number int, from, to float64, results ...record.GateResult) attempt {
	return attempt{
		task: task, number: number, from: from, to: to, tokens: int64(to-from) * 1730, gates: results,
		file: "auth/session.go", patch: patch, summary: "Sessions now expire.",
		transcript: "Read auth/session.go\nEdit auth/session.go\nSessions now expire.\n",
	}
}

func login(name string, change func(*record.RunInfo)) *builder {
	run := info("login")
	run.Goal, run.Model = "Add password login, with sessions that expire.", "kimi-k3"
	run.Prices = &record.Prices{Input: 0.6, Cached: 0.15, Output: 2.5}
	change(&run)
	b := begin(name, run)
	b.plan(1,
		record.TaskInfo{ID: "schema", Title: "Add the users table", Done: true},
		record.TaskInfo{ID: "hashing", Title: "Hash and check passwords", Needs: []string{"schema"}},
		record.TaskInfo{ID: "sessions", Title: "Issue sessions that expire", Needs: []string{"schema"}, Modes: []record.Mode{{Name: "deepaudit", Label: "Deep audit", Emoji: "🔍"}}},
		record.TaskInfo{ID: "handlers", Title: "Serve /login and /logout", Needs: []string{"schema", "hashing", "sessions"}},
		record.TaskInfo{ID: "docs", Title: "Describe the login flow", Role: "docs", Needs: []string{"hashing"}, Optional: true},
	)
	return b
}

// Passed is green, with a retry, an ignored failure, a helper and everything that must be disclosed.
func Passed() Run {
	b := login("passed", func(run *record.RunInfo) {
		run.Scripted, run.Sandboxed = true, false
		run.Modes = []record.Mode{{Name: "ultrawork", Label: "ULTRAWORK", Emoji: "⚡"}}
	})
	lint := gate("command-pass: make lint | tee lint.txt", record.Passf("exit 0"), 3, "")
	b.last(coding("hashing", 1, 2, 48, b.greenTests()))
	b.attempt(coding("sessions", 1, 2, 61, b.redTests()))
	retry := coding("sessions", 2, 61, 95, b.greenTests(), lint)
	retry.edited = []string{"auth/session_test.go"}
	b.last(retry)
	b.last(coding("docs", 1, 49, 80, gate("file-exists: docs/login.md", record.Failf("docs/login.md does not exist"), 0, "")))
	b.last(coding("handlers", 1, 96, 150, b.greenTests()))
	b.attempt(attempt{task: "omk-review", from: 163, to: 180, tokens: 9000, summary: `{"approve": true, "findings": []}`})
	b.check(151, 181, patch, b.greenTests(), lint, gate("review", record.Passf("approved"), 17, ""))
	b.at(181, record.Event{Type: record.Noted, Note: "no gate went from red to green"})
	return b.end(182, record.VerdictPass, "result", nil)
}

// Failed is red by a task's gate, and skips that task's dependent.
func Failed() Run {
	b := login("failed", func(*record.RunInfo) {})
	b.last(coding("hashing", 1, 2, 48, b.greenTests()))
	b.last(coding("docs", 1, 49, 80, gate("file-exists: docs/login.md", record.Passf("it exists"), 0, "")))
	b.attempt(coding("sessions", 1, 2, 61, b.redTests()))
	b.last(coding("sessions", 2, 61, 95, gate("diff-nonempty", record.Passf("1 file changed"), 0, ""), b.redTests()))
	b.endTask(95, "handlers", record.StatusSkipped, nil)
	return b.end(96, record.VerdictFail, "partial", b.cause)
}

func verified() Run {
	run := info("verify")
	run.Verify, run.Archive = true, record.ArchiveNone
	b := begin("verified", run)
	protected := record.Outcome{Class: record.ClassProtected, Detail: "1 protected file changed", Findings: []string{"Makefile: a gate runs it"}}
	b.check(1, 10, patch, gate("protected", protected, 0, ""), b.greenTests(), b.greenTests())
	return b.end(10, record.VerdictFail, "", b.cause)
}

func refused() Run {
	return begin("refused", info("login")).end(0.2, record.VerdictError, "", record.Preflightf("KIMI_API_KEY is not set"))
}

func stopped(verdict record.Verdict) Run {
	b := login(string(verdict), func(*record.RunInfo) {})
	b.last(coding("hashing", 1, 2, 48, b.greenTests()))
	b.at(2, record.Event{Type: record.AttemptStarted, Task: "sessions", Attempt: 1, Start: &record.AttemptStart{}})
	if verdict == record.VerdictInterrupted {
		run := b.fold()
		run.Record.Verdict = verdict
		return run
	}
	b.endTask(50, "sessions", record.StatusCancelled, nil)
	return b.end(50, verdict, "partial", nil)
}

// Large has that many tasks on four workers, each with a log of logBytes. Every hundredth task fails.
func Large(tasks, logBytes int) Run {
	b := begin("large", info("migration"))
	log := strings.Repeat("a line of output, of the usual length\n", logBytes/38+1)
	green := gate("command-pass: make check", record.Passf("exit 0"), 1, b.store("logs/check.log", log))
	plan := make([]record.TaskInfo, tasks)
	for i := range plan {
		plan[i] = record.TaskInfo{ID: fmt.Sprintf("T%04d", i+1), Title: fmt.Sprintf("Port module %d", i+1)}
		if i >= 40 {
			plan[i].Needs = []string{plan[i-40].ID}
		}
	}
	b.plan(0, plan...)
	for i, task := range plan {
		a := coding(task.ID, 1, float64(i/4*8), float64(i/4*8+5+i%3), green)
		if i%100 == 99 {
			a.gates = gates{b.redTests()}
			a.gates[0].Seconds = 1
		}
		b.last(a)
	}
	if b.cause != nil {
		return b.end(float64(2*tasks+8), record.VerdictFail, "partial", b.cause)
	}
	return b.end(float64(2*tasks+8), record.VerdictPass, "result", nil)
}

// Markup is what a worker might print to break out of each format.
const Markup = "::error::PWNED\n  ::add-mask::PWNED\rx\r::stop-commands::PWNED ##[error]PWNED #\x1b[0m#[group]PWNED \x1b]0;PWNED\a\x00\xff\u202e " +
	"</pre></title></svg><script>document.title='PWNED'</script><img src=x onerror=alert(1)> \"><b id=PWNED> ]]> <!-- omk-ci --> " +
	"@octocat #26 GH-26 www.example.com ![i](file:///PWNED) [l](file:///PWNED) \\| ` ``\n```\n````\n# PWNED\n| a | b |"

// Hostile is a red run with the text in every field that a spec, a worker or a test can fill.
func Hostile(text string) Run {
	modes := []record.Mode{{Name: text, Label: text, Emoji: text}}
	b := begin("hostile", record.RunInfo{ID: text, Name: text, Goal: text, Model: text, Version: text, Base: text, Modes: modes})
	id, next := "a"+text, text+"b"
	b.plan(1, record.TaskInfo{ID: next, Title: text, Role: text, Modes: modes}, record.TaskInfo{ID: id, Title: text, Needs: []string{next}})
	b.at(1, record.Event{Type: record.Noted, Note: text})
	outcome := record.Outcome{
		Class: record.ClassGate, Detail: text, Findings: []string{text}, ExitCodeOnly: true,
		FailedTests: []record.TestFailure{{Name: text, File: text, Message: text}},
	}
	red := record.GateResult{Type: text, Label: text, Outcome: outcome, Log: b.store("logs/gate.log", text)}
	b.last(attempt{
		task: next, from: 2, to: 9, tokens: 10, summary: text, transcript: text, file: text, gates: gates{red}, edited: []string{text},
		patch: "diff --git " + text + "\n@@ -1 +1 @@\n+" + text,
	})
	b.check(9, 10, text, red)
	return b.end(10, record.VerdictFail, text, b.cause)
}
