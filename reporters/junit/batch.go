package junit

import (
	"io"
	"strings"
	"time"

	"github.com/jstemmer/go-junit-report/v2/junit"

	"omk-ci/evidence/record"
	"omk-ci/reporters/wording"
)

const batchSuite = "omk-ci batch"

// WriteBatch renders a suite for the verdict and one for each variant, with a case for each of its cases.
// Failures that the verdict allows for are skips, so the report is red exactly when the batch is.
func WriteBatch(w io.Writer, b *record.Batch) error {
	suites := []junit.Testsuite{verdictSuite(b)}
	var took float64
	for _, variant := range b.Variants {
		suites, took = append(suites, variantSuite(b, variant)), took+variant.Spent.Seconds
	}
	return write(w, wording.BatchName(b), took, suites)
}

func verdictSuite(b *record.Batch) junit.Testsuite {
	suite := newSuite(batchSuite, time.Time{}, 0)
	suite.AddProperty("verdict", wording.Short(string(b.Verdict)))
	for _, notice := range wording.BatchNotices(b) {
		suite.AddProperty(notice.Label, notice.String())
	}
	testcase := junit.Testcase{Name: "verdict"}
	if b.Verdict != record.VerdictPass {
		cause := wording.Join(": ", wording.Short(string(b.Verdict)), wording.BatchCause(b))
		setProblem(&testcase, &junit.Result{Message: cause, Data: cause}, b.Verdict == record.VerdictFail, !b.Red())
	}
	suite.add(testcase)
	return suite.Testsuite
}

func variantSuite(b *record.Batch, v *record.Variant) junit.Testsuite {
	suite := newSuite(wording.Short(v.Name), time.Time{}, time.Duration(v.Spent.Seconds*float64(time.Second)))
	suite.AddProperty("pass rate", wording.PassRate(v))
	suite.AddProperty("interval", wording.Interval(v.Interval))
	for _, finding := range wording.VariantFindings(b, v) {
		suite.AddProperty(finding.Label, finding.Text)
	}
	for _, c := range v.Cases {
		if c.Total() > 0 {
			suite.add(batchCase(c, !b.Red()))
		}
	}
	return suite.Testsuite
}

func batchCase(c *record.Case, excused bool) junit.Testcase {
	var took float64
	var lines []string
	for _, trial := range c.Trials {
		took, lines = took+trial.Spent.Seconds, append(lines, wording.Trial(trial))
	}
	testcase := junit.Testcase{Name: wording.Short(c.ID), Time: seconds(took)}
	result := &junit.Result{Message: wording.Trials(c.Tally), Data: strings.Join(lines, "\n")}
	switch status := wording.CaseStatus(c); status {
	case "passed":
		testcase.SystemOut = &junit.Output{Data: result.Message}
	case "pending":
		testcase.Skipped = result
	default:
		setProblem(&testcase, result, status == "failed", excused)
	}
	return testcase
}
