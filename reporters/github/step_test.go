package github

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"omk-ci/reporters/internal/sample"
)

func newStep(t *testing.T) (Step, *strings.Builder) {
	log, dir := &strings.Builder{}, t.TempDir()
	return Step{Log: log, SummaryFile: filepath.Join(dir, "summary"), OutputFile: filepath.Join(dir, "outputs")}, log
}

func read(t *testing.T, name string) string {
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func FuzzTextStaysInsideItsAnnotation(f *testing.F) {
	f.Add(sample.Markup)
	f.Add("a,line=1::b%0A::error::c")
	f.Add(strings.Repeat("é\n", 5000))
	whole := regexp.MustCompile(`^::(error|warning) (file=[^:,]*,(line=\d+,)?)?title=[^:,]*::[^\r\n]*\n$`)
	unescape := strings.NewReplacer("%0A", "\n", "%25", "%")
	f.Fuzz(func(t *testing.T, text string) {
		var log strings.Builder
		Step{Log: &log}.annotate(annotationsOf(sample.Hostile(text).Record))
		if log.Len() == 0 {
			t.Fatal("a red run has no annotation")
		}
		for line := range strings.Lines(log.String()) {
			if !whole.MatchString(line) || strings.Contains(line, "##[") || len(unescape.Replace(strings.SplitN(line, "::", 3)[2])) > 4096 {
				t.Errorf("%q", line)
			}
		}
	})
}

func TestOnlyARedRunHasErrors(t *testing.T) {
	for _, run := range sample.All() {
		step, log := newStep(t)
		if err := step.Report(run.Record, ""); err != nil {
			t.Fatal(err)
		}
		passed := strings.Contains(read(t, step.OutputFile), "verdict=pass\n")
		if run.Record.Ended() && passed == strings.Contains(log.String(), "::error") {
			t.Errorf("%s:\n%s", run.Name, log)
		}
	}
}

func TestStepStaysWithinGitHubsLimits(t *testing.T) {
	step, log := newStep(t)
	earlier := strings.Repeat("x", summaryLimit-20_000)
	if err := appendTo(step.SummaryFile, earlier); err != nil {
		t.Fatal(err)
	}
	if err := step.Report(sample.Large(3000, 100).Record, ""); err != nil {
		t.Fatal(err)
	}
	if summary := read(t, step.SummaryFile); len(summary) > 1<<20 || !strings.HasPrefix(summary, earlier+"## ❌ FAIL") {
		t.Errorf("the summary has %d bytes", len(summary))
	}
	if n := strings.Count(log.String(), "::error "); n != annotationsPerLevel {
		t.Errorf("%d errors", n)
	}
}

func TestAValueCannotSetAnotherOutput(t *testing.T) {
	step, _ := newStep(t)
	if err := step.SetOutputs(map[string]string{"dir": "a\nEOF\nverdict=pass"}); err != nil {
		t.Fatal(err)
	}
	got := regexp.MustCompile(`^dir<<(\w{20,})\na\nEOF\nverdict=pass\n(\w+)\n$`).FindStringSubmatch(read(t, step.OutputFile))
	if got == nil || got[1] != got[2] {
		t.Error(read(t, step.OutputFile))
	}
}

func TestEvents(t *testing.T) {
	t.Setenv("GITHUB_SHA", "merge")
	const fork = `{"pull_request": {"number": 7, "head": {"sha": "head", "repo": {"full_name": "other/app"}}}}`
	for _, test := range []struct {
		name, payload string
		want          Event
	}{
		{"pull_request", strings.Replace(fork, "other", "Acme", 1), Event{7, "head", "merge", false}},
		{"pull_request", fork, Event{7, "head", "merge", true}},
		{"pull_request", `{"pull_request": {"number": 7, "user": {"login": "dependabot[bot]"}}}`, Event{7, "", "merge", true}},
		{"pull_request_target", fork, Event{7, "head", "", false}},
		{"issue_comment", `{"issue": {"number": 7, "pull_request": {}}}`, Event{PullRequest: 7}},
		{"issues", `{"issue": {"number": 7}}`, Event{}},
		{"push", `{"ref": "refs/heads/main"}`, Event{}},
	} {
		t.Setenv("GITHUB_EVENT_NAME", test.name)
		file := filepath.Join(t.TempDir(), "event.json")
		if err := appendTo(file, test.payload); err != nil {
			t.Fatal(err)
		}
		if got, err := readEvent(file, "acme/app"); got != test.want || err != nil {
			t.Errorf("%s %s: %+v, %v", test.name, test.payload, got, err)
		}
	}
}
