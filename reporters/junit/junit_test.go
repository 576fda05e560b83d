package junit_test

import (
	"encoding/xml"
	"strings"
	"testing"

	report "github.com/jstemmer/go-junit-report/v2/junit"

	"omk-ci/evidence/record"
	"omk-ci/reporters/internal/sample"
	"omk-ci/reporters/junit"
)

func write(t *testing.T, run sample.Run) (string, report.Testsuites) {
	t.Helper()
	var out strings.Builder
	if err := junit.Write(&out, run.Record, run.Files); err != nil {
		t.Fatal(err)
	}
	var parsed report.Testsuites
	if err := xml.Unmarshal([]byte(out.String()), &parsed); err != nil {
		t.Fatal(err)
	}
	return out.String(), parsed
}

func TestGolden(t *testing.T) {
	for _, run := range sample.All() {
		text, _ := write(t, run)
		sample.Golden(t, run.Name+".xml", text)
	}
}

// Each prefix of a stream is what a live or killed run has folded so far.
func TestRedExactlyWhenTheRunIsAfterEveryEvent(t *testing.T) {
	for _, run := range append(sample.All(), sample.Hostile(sample.Markup)) {
		run.Record = &record.Record{}
		for i, e := range run.Events {
			if err := run.Record.Add(e); err != nil {
				t.Fatal(err)
			}
			_, parsed := write(t, run)
			red, seen := false, map[[2]string]bool{}
			for _, suite := range parsed.Suites {
				for _, c := range suite.Testcases {
					red = red || c.Skipped == nil && (c.Failure != nil || c.Error != nil)
					if seen[[2]string{c.Classname, c.Name}] {
						t.Errorf("%s: two cases are named %s", run.Name, c.Name)
					}
					seen[[2]string{c.Classname, c.Name}] = true
				}
			}
			if red != (run.Record.Verdict != record.VerdictPass) || red != (parsed.Failures+parsed.Errors > 0) {
				t.Errorf("%s after event %d: the verdict is %s, and red is %v", run.Name, i+1, run.Record.Verdict, red)
			}
		}
	}
}

func TestATaskThatFailsPastItsGatesIsRed(t *testing.T) {
	run := sample.Failed()
	task := run.Record.Task("hashing")
	task.Status, task.Failure = record.StatusFailed, record.Failuref(record.ClassConflict, "it conflicts in go.mod")
	_, parsed := write(t, run)
	suite := parsed.Suites[1]
	if last := suite.Testcases[len(suite.Testcases)-1]; last.Failure == nil || last.Failure.Type != "conflict" {
		t.Errorf("got %+v", suite)
	}
}
