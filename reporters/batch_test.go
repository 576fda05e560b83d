package reporters_test

import (
	"encoding/xml"
	"slices"
	"strings"
	"testing"

	"github.com/jstemmer/go-junit-report/v2/junit"

	"omk-ci/evidence/record"
	"omk-ci/reporters"
	"omk-ci/reporters/console"
	"omk-ci/reporters/internal/sample"
	"omk-ci/reporters/markdown"
)

// batchOf has the text wherever a suite, a worker or a stranger's results could put one.
func batchOf(verdict record.Verdict, text string) *record.Batch {
	tally := record.Tally{Passed: 1, Failed: 1}
	variant := &record.Variant{
		Name: text, Tally: tally, PassRate: new(0.5), Flaky: []string{text}, VersusFirst: &record.Comparison{Verdict: record.Trend(text)},
		Cases: []*record.Case{{ID: text, Tally: tally, Trials: []record.Trial{
			{Number: 1, Verdict: record.VerdictPass, EditedTests: true, Dir: "//elsewhere.invalid"},
			{Number: 2, Verdict: record.VerdictFail, Class: record.Class(text), Cause: text, Dir: text},
		}}},
	}
	return &record.Batch{Name: text, Verdict: verdict, Cause: text, Version: text, Scripted: true, Variants: []*record.Variant{variant}}
}

func renderBatch(t *testing.T, format string, b *record.Batch) string {
	t.Helper()
	var out strings.Builder
	if format == "console" {
		console.BatchSummary(&out, b, "")
	} else if err := reporters.RenderBatch(format, &out, b); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestEveryBatchReportIsInertAndMakesEveryDisclosure(t *testing.T) {
	for _, format := range []string{"junit", "markdown", "html", "console"} {
		report := renderBatch(t, format, batchOf(record.VerdictFail, sample.Markup))
		sample.RequireInert(t, report)
		for _, want := range []string{"scripted model", "not sandboxed", "edited tests", "flaky", "50%"} {
			if !strings.Contains(report, want) {
				t.Errorf("%s does not say %q", format, want)
			}
		}
		if format == "html" && (strings.Contains(report, "<script") || strings.Count(report, `href="./`) != 2) {
			t.Errorf("the page has a script, or a link that leaves its folder:\n%s", report)
		}
	}
}

func TestBatchJUnitIsRedExactlyWhenTheBatchIs(t *testing.T) {
	for verdict, red := range map[record.Verdict]bool{
		record.VerdictPass: false, record.VerdictUndecided: false,
		record.VerdictFail: true, record.VerdictError: true, record.VerdictCancelled: true, record.VerdictRunning: true,
	} {
		var parsed junit.Testsuites
		if err := xml.Unmarshal([]byte(renderBatch(t, "junit", batchOf(verdict, sample.Markup))), &parsed); err != nil {
			t.Fatal(err)
		}
		if red != (parsed.Failures+parsed.Errors > 0) {
			t.Errorf("%s has %d failures and %d errors", verdict, parsed.Failures, parsed.Errors)
		}
	}
}

func TestAShortBatchSummaryKeepsTheVerdict(t *testing.T) {
	b := batchOf(record.VerdictFail, "case")
	b.Variants[0].Cases = slices.Repeat(b.Variants[0].Cases, 3000)
	for _, limit := range []int{400, 5000, 60_000} {
		if text := markdown.FitBatch(b, limit); len(text) > limit || !strings.Contains(text, "FAIL") {
			t.Errorf("%d bytes for a limit of %d", len(text), limit)
		}
	}
}
