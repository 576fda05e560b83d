package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"omk-ci/evidence/record"
)

// The files under testdata/format-1 stand for what users have stored. They are never made again.
func TestFormat1StillOpens(t *testing.T) {
	t.Parallel()
	fixture, err := filepath.Abs("testdata/format-1")
	if err != nil {
		t.Fatal(err)
	}
	spec, err := os.ReadFile(filepath.Join(fixture, "omk.yaml"))
	if err != nil {
		t.Fatal(err)
	}

	elsewhere := newCheckout(t, map[string]string{"unrelated": ""})
	archive := filepath.Join(fixture, "run.tar.zst")
	if state := elsewhere.omk(0, "replay", archive); len(state.Tasks) != 2 || state.Tasks[1].Attempts != 2 {
		t.Errorf("the archive replays as %+v", state)
	}
	for _, stored := range []string{archive, filepath.Join(fixture, "batch")} {
		for _, format := range []string{"junit", "markdown", "html", "json"} {
			if report := elsewhere.output("omk-ci", "report", stored, "--format", format); !strings.Contains(report, "fixture") {
				t.Errorf("the %s report of %s lacks its name", format, stored)
			}
		}
	}

	clone := newCheckout(t, map[string]string{"omk.yaml": string(spec)})
	clone.must(os.CopyFS(filepath.Join(clone.dir, record.RunsDir, "failed"), os.DirFS(filepath.Join(fixture, "failed"))))
	if state := clone.omk(0, "status", "failed"); state.Class != record.ClassGate || state.Tasks[0].Status != record.StatusPassed {
		t.Errorf("the run reads as %+v", state)
	}
	resumed := clone.omk(0, "run", "--resume", "failed", "--agent-command", "echo second 2 > second.txt")
	if kept := clone.output("git", "show", resumed.Branch+":first.txt"); kept != "first" {
		t.Errorf("the resumed run has %q of the task that had passed", kept)
	}
}
