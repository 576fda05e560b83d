package reporters_test

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"omk-ci/evidence/record"
	"omk-ci/reporters"
	"omk-ci/reporters/console"
	"omk-ci/reporters/internal/sample"
)

func render(t *testing.T, format string, run sample.Run) string {
	t.Helper()
	var out strings.Builder
	if format == "console" {
		console.Summary(&out, run.Record, "")
	} else if err := reporters.Render(format, &out, run.Record, run.Files); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestEveryReportMakesEveryDisclosure(t *testing.T) {
	run := sample.Passed()
	for _, format := range []string{"junit", "markdown", "html", "console"} {
		report := render(t, format, run)
		for _, want := range []string{
			"no gate went from red to green", "scripted model", "not sandboxed", "ULTRAWORK", "Deep audit", "ignored tasks",
			"edited tests", "auth/session_test.go", "exit code only", "omk-ci replay run.tar.zst --digest " + run.Record.Digest,
		} {
			if !strings.Contains(report, want) {
				t.Errorf("%s does not say %q", format, want)
			}
		}
	}
}

func FuzzReportsAreInertInACILog(f *testing.F) {
	for _, seed := range []string{sample.Markup, "", "::error::x", "#", "#[error]", ":"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, format := range []string{"junit", "markdown", "html", "console"} {
			sample.RequireInert(t, render(t, format, sample.Hostile(text)))
		}
	})
}

func TestJSONIsInertAndLossless(t *testing.T) {
	run := sample.Hostile("##[error]x\n::error::y")
	report := render(t, "json", run)
	sample.RequireInert(t, report)
	var got record.State
	if err := json.Unmarshal([]byte(report), &got); err != nil {
		t.Fatal(err)
	}
	if want := run.Record.State(""); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestUnknownFormatNamesTheKnownOnes(t *testing.T) {
	if err := reporters.Render("pdf", io.Discard, sample.Passed().Record, nil); err == nil || !strings.Contains(err.Error(), "junit") {
		t.Errorf("got %v", err)
	}
}

func TestWriteFolderGoesOnPastAFailure(t *testing.T) {
	dir := t.TempDir()
	if err := os.MkdirAll(filepath.Join(dir, record.SummaryFile, "in the way"), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := reporters.WriteFolder(dir, sample.Failed().Record); err == nil || !strings.Contains(err.Error(), record.SummaryFile) {
		t.Errorf("got %v, want an error that names the summary", err)
	}
	for _, name := range []string{record.StateFile, record.EvidenceFile, record.GoalFile, record.PlanFile, record.JUnitFile, record.HTMLFile} {
		if data, err := os.ReadFile(filepath.Join(dir, name)); !strings.Contains(string(data), "login") {
			t.Errorf("%s does not name the run (%v)", name, err)
		}
	}
	if left, _ := filepath.Glob(filepath.Join(dir, "*.tmp")); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func BenchmarkWriteFolder(b *testing.B) {
	for _, tasks := range []int{32, 1000, 10000} {
		b.Run(fmt.Sprint(tasks), func(b *testing.B) {
			run, dir := sample.Large(tasks, 200), b.TempDir()
			if err := os.CopyFS(dir, run.Files); err != nil {
				b.Fatal(err)
			}
			b.ReportAllocs()
			for b.Loop() {
				if err := reporters.WriteFolder(dir, run.Record); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
