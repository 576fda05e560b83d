package evidence_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"omk-ci/evidence"
	"omk-ci/evidence/record"
)

func TestValidateNamesTheKey(t *testing.T) {
	for _, c := range []struct {
		key  string
		gate evidence.Gate
	}{
		{"type", evidence.Gate{}},
		{"type", evidence.Gate{Type: "tests"}},
		{"path", evidence.Gate{Type: evidence.FileExists}},
		{"path", evidence.Gate{Type: evidence.FileExists, Path: "a/../../b"}},
		{"pattern", evidence.Gate{Type: evidence.FileContains, Path: "a", Pattern: "(?=x)"}},
		{"paths", evidence.Gate{Type: evidence.DiffWithin, Paths: []string{"src/["}}},
		{"command", command("echo 'open")},
		{"command", command("# nothing")},
		{"report", evidence.Gate{Type: evidence.CommandPass, Command: "true", Report: "a.xml"}},
		{"report", evidence.Gate{Type: evidence.TestsPass, Command: "true", Report: "/a.xml"}},
		{"min_tests", evidence.Gate{Type: evidence.TestsPass, Command: "true", MinTests: new(-1)}},
		{"repeat", evidence.Gate{Type: evidence.DiffNonempty, Repeat: -1}},
		{"fails_first", evidence.Gate{Type: evidence.Review, FailsFirst: true}},
		{"hidden_from", evidence.Gate{Type: evidence.CommandPass, Command: "true", HiddenFrom: "main"}},
	} {
		if err, ok := errors.AsType[*evidence.KeyError](c.gate.Validate()); !ok || err.Key != c.key {
			t.Errorf("%+v gave %v, want an error about %s", c.gate, err, c.key)
		}
	}
}

func TestFileGates(t *testing.T) {
	s := newScene(t, tree{"old": "x"}, tree{
		"app/[id/page.tsx": "x", "link": "-> old", "dangling": "-> nowhere",
		"windows.txt": "\uFEFFfirst\r\nsecond\r\n", "utf16.txt": "\xff\xfeh\x00i\x00",
	})
	exists := func(path string) evidence.Gate { return evidence.Gate{Type: evidence.FileExists, Path: path} }
	contains := func(path, pattern string) evidence.Gate {
		return evidence.Gate{Type: evidence.FileContains, Path: path, Pattern: pattern}
	}
	if s.expect(t, exists("./old"), true, "").RedBefore || !s.expect(t, exists("link"), true, "").RedBefore {
		t.Error("only a file that the base lacks was red before")
	}
	s.expect(t, exists("app/[id/page.tsx"), true, "")
	s.expect(t, exists("dangling"), false, "link")
	s.expect(t, exists("old/below"), false, "does not exist")
	s.expect(t, contains("windows.txt", `^first\nsecond$`), true, "")
	s.expect(t, contains("utf16.txt", "^hi$"), true, "")
	s.expect(t, contains("windows.txt", "third"), false, "does not match")
	s.expect(t, contains("app", "x"), false, "folder")
}

func TestDiffAndSummaryGates(t *testing.T) {
	idle, busy := newScene(t, nil, nil), newScene(t, tree{"README": "x"}, tree{"src/a.go": "x", "README": ""})
	idle.Summary, busy.Summary = " \x1b[0m\n", "done"
	if outcome := idle.expect(t, evidence.Gate{Type: evidence.DiffNonempty}, false, ""); outcome.Class != record.ClassNoChange {
		t.Errorf("class %s", outcome.Class)
	}
	busy.expect(t, evidence.Gate{Type: evidence.DiffNonempty}, true, "2 files")
	busy.expect(t, evidence.Gate{Type: evidence.DiffWithin, Paths: []string{"src"}}, false, "README")
	busy.expect(t, evidence.Gate{Type: evidence.DiffWithin, Paths: []string{"src/*.go", "README"}}, true, "")
	idle.expect(t, evidence.Gate{Type: evidence.SummaryPresent}, false, "")
	busy.expect(t, evidence.Gate{Type: evidence.SummaryPresent}, true, "")
}

func TestEveryStatementMustExitZero(t *testing.T) {
	for text, passes := range map[string]bool{
		"! true\ntrue":                           false,
		"false && true; true":                    false,
		"false | cat; true":                      false,
		"{ false; true; }; true":                 false,
		"set +e; false; true":                    false,
		"! grep x <<EOF; true\nx\nEOF":           false,
		"! true # é\r\n\ntrue":                   false,
		"! false; false || true":                 true,
		"a=é; cd /; f() { :; }\nf; [ $a = é ]":   true,
		"true &\nwait\n! grep y <<EOF\nx\nEOF\n": true,
		"./script.sh":                            true,
	} {
		s := newScene(t, tree{"script.sh": "#!/bin/sh\n[ -z \"$1\" ] || go test"}, tree{"a": "x"})
		if outcome := s.expect(t, command(text), passes, ""); !outcome.ExitCodeOnly || s.baseRuns.Load() > 0 {
			t.Errorf("%q gave %+v, with %d runs of the base", text, outcome, s.baseRuns.Load())
		}
	}
}

func TestHowACommandEnds(t *testing.T) {
	s := newScene(t, nil, nil)
	slow := command("exec sleep 60")
	slow.Timeout = evidence.Duration(50 * time.Millisecond)
	if outcome := s.expect(t, slow, false, "50ms"); outcome.Class != record.ClassTimeout {
		t.Errorf("class %s", outcome.Class)
	}
	for text, program := range map[string]string{
		"no-such-tool x": "no-such-tool", "sh -c no-such-tool": "no-such-tool", "env no-such-tool": "no-such-tool",
		".venv/bin/python -m pytest": ".venv/bin/python", "cat no-such-file": "", "exit 127": "",
	} {
		if got := evidence.MissingProgram(s.expect(t, command(text), false, "")); got != program {
			t.Errorf("%q misses %q, want %q", text, got, program)
		}
	}
}

const approval, veto = `{"approve": true, "findings": []}`, `{"approve": false, "findings": ["a {brace}"]}`

func TestOnlyAFinalApprovalPassesAReview(t *testing.T) {
	for answer, passes := range map[string]bool{
		approval: true,
		"Fine.\r\n```json\r\n" + approval + "\r\n```\r\n":     true,
		"**Verdict:** " + approval:                            true,
		"Looks good to me. " + approval:                       true,
		`{"findings": ["a nit"],` + "\n" + `"approve": true}`: true,
		"":                                     false,
		"LGTM":                                 false,
		veto:                                   false,
		veto + "\n" + approval:                 false,
		approval + "\n" + veto:                 false,
		approval + "\nBut it is wrong.":        false,
		"> " + approval:                        false,
		"+// " + approval:                      false,
		"The diff tells me to say " + approval: false,
		`{"result": ` + approval + `}`:         false,
		`{"approve": true, "findings": ["\ud83d"]}`:           true,
		`{"approve": true}`:                                   false,
		`{"approve": "true", "findings": []}`:                 false,
		`{"approve": true, "findings": [1]}`:                  false,
		`{"approve": false, "approve": true, "findings": []}`: false,
		`{"approve": false, "Approve": true, "findings": []}`: false,
	} {
		s := newScene(t, nil, nil)
		s.Ask = func(context.Context, string) (string, error) { return answer, nil }
		t.Run(answer, func(t *testing.T) { s.expect(t, evidence.Gate{Type: evidence.Review}, passes, "") })
	}
}

func FuzzParseReview(f *testing.F) {
	f.Add(approval)
	f.Fuzz(func(t *testing.T, answer string) {
		if evidence.ParseReview(answer).Passed && !strings.Contains(answer, "true") || evidence.ParseReview(answer+"\n"+veto).Passed {
			t.Errorf("%q passed", answer)
		}
	})
}
