// Package junit renders a run as JUnit XML that is red exactly when the run is.
package junit

import (
	"encoding/xml"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/jstemmer/go-junit-report/v2/junit"

	"omk-ci/evidence/plain"
	"omk-ci/evidence/record"
	"omk-ci/reporters/excerpt"
	"omk-ci/reporters/wording"
)

const (
	runSuite   = "omk-ci run"
	checkSuite = "final check"
	tailLines  = 60
)

// Write renders a suite for each task and one for the final check, with a case for each gate.
func Write(w io.Writer, r *record.Record, files fs.FS) error {
	return write(w, wording.Name(r), r.Updated.Sub(r.Started).Seconds(), report{r, files}.suites())
}

func write(w io.Writer, name string, took float64, suites []junit.Testsuite) error {
	document := junit.Testsuites{Name: name, Time: seconds(took)}
	for i, suite := range suites {
		suite.ID = i
		document.AddSuite(suite)
	}
	document.Skipped = 0 // the schema has no such attribute on the root
	if _, err := io.WriteString(w, xml.Header); err != nil {
		return err
	}
	return document.WriteXML(w)
}

type report struct {
	*record.Record
	files fs.FS
}

func (r report) suites() []junit.Testsuite {
	var suites []junit.Testsuite
	for _, task := range r.Tasks {
		suites = append(suites, r.taskSuite(task))
	}
	if check := r.FinalCheck(); check != nil {
		suites = append(suites, r.checkSuite(check))
	}
	if len(suites) == 0 || r.Verdict != record.VerdictPass && !r.explainedBy(suites) {
		suites = slices.Insert(suites, 0, r.runSuite())
	}
	r.introduce(&suites[0])
	return suites
}

// explainedBy reports whether the run's first cause is already a red case.
func (r report) explainedBy(suites []junit.Testsuite) bool {
	if r.Failure == nil {
		return false
	}
	name := wording.Short(r.Failure.Task)
	if name == "" {
		name = checkSuite
	}
	return slices.ContainsFunc(suites, func(s junit.Testsuite) bool { return s.Name == name && isRed(s) })
}

func isRed(suite junit.Testsuite) bool { return suite.Failures+suite.Errors > 0 }

// introduce says on the first suite what other reports say at the top. The root cannot hold it.
func (r report) introduce(suite *junit.Testsuite) {
	var text strings.Builder
	add := func(name, value string) {
		if value != "" {
			suite.AddProperty(name, value)
			fmt.Fprintf(&text, "%s: %s\n", name, value)
		}
	}
	add("verdict", wording.Short(string(r.Verdict)))
	if cause := wording.FirstCause(r.Record); cause != nil {
		add("first cause", wording.Cause(cause))
	}
	for _, notice := range wording.Notices(r.Record) {
		add(notice.Label, wording.Join(": ", notice.Text, plain.List(notice.Items, len(notice.Items), wording.Short)))
	}
	add("modes", strings.Join(wording.Banners(r.Record), ", "))
	add("run", wording.Short(r.Run.ID))
	add("replay", wording.Replay(r.Record))
	suite.SystemOut = &junit.Output{Data: text.String()}
}

func (r report) runSuite() junit.Testsuite {
	suite := newSuite(runSuite, r.Started, 0)
	testcase := junit.Testcase{Name: "verdict"}
	if r.Verdict != record.VerdictPass {
		cause := wording.FirstCause(r.Record)
		if cause == nil {
			cause = &record.Failure{Cause: "the run has not passed: " + wording.Tally(r.Record)}
		}
		setProblem(&testcase, r.problem(cause), r.Verdict == record.VerdictFail, false)
	}
	suite.add(testcase)
	return suite.Testsuite
}

func (r report) taskSuite(task *record.Task) junit.Testsuite {
	started := r.Started
	if len(task.Attempts) > 0 {
		started = task.Attempts[0].Started
	}
	suite := newSuite(wording.Short(task.ID), started, wording.TaskTook(r.Record, task))
	if len(task.Modes) > 0 {
		suite.AddProperty("task modes", wording.Modes(task.Modes))
	}
	status := wording.Status(r.Record, task)
	r.fill(suite, wording.Gates(task), ending{name: "task", status: status, failure: task.Failure, ignored: task.Ignored})
	return suite.Testsuite
}

func (r report) checkSuite(check *record.Check) junit.Testsuite {
	suite := newSuite(checkSuite, check.Started, wording.Took(r.Record, &check.Judgement))
	r.fill(suite, check.Gates, ending{name: "check", status: wording.Outcome(r.Record, &check.Judgement), failure: check.Failure})
	return suite.Testsuite
}

// ending is how a task or the final check came out as a whole.
type ending struct {
	name, status string
	failure      *record.Failure
	ignored      bool
}

// fill adds a case for each gate, and one more where the gates do not tell how it ended.
func (r report) fill(suite *suite, gates []record.GateResult, end ending) {
	excused := end.ignored || r.Verdict == record.VerdictPass
	told := end.status == "passed" && len(gates) > 0
	for _, gate := range gates {
		suite.add(r.gateCase(gate, excused))
		told = told || !gate.Passed && end.failure != nil && end.failure.Class.Verdict() == record.VerdictFail
	}
	if told {
		return
	}
	testcase := junit.Testcase{Name: end.name}
	problem := &junit.Result{Message: end.status}
	if end.failure != nil {
		problem = r.problem(end.failure)
	}
	switch end.status {
	case "passed":
	case "failed", "error", "ignored":
		setProblem(&testcase, problem, end.status == "failed", excused)
	default:
		testcase.Skipped = problem
	}
	suite.add(testcase)
}

func (r report) gateCase(gate record.GateResult, excused bool) junit.Testcase {
	testcase := junit.Testcase{Name: wording.Short(gate.Label), Time: seconds(gate.Seconds)}
	detail := wording.Line(gate.Detail, wording.LineWidth)
	if marks := wording.GateMarks(gate); len(marks) > 0 {
		detail += " (" + strings.Join(marks, ", ") + ")"
	}
	if gate.Passed {
		testcase.SystemOut = &junit.Output{Data: detail}
		return testcase
	}
	problem := &junit.Result{
		Message: detail, Type: wording.Short(string(gate.Class)),
		Data: wording.Join("\n", detail, strings.Join(wording.Findings(gate), "\n"), r.tail(gate.Log)),
	}
	setProblem(&testcase, problem, gate.Class == "" || gate.Class.Verdict() == record.VerdictFail, excused)
	return testcase
}

func (r report) problem(f *record.Failure) *junit.Result {
	return &junit.Result{
		Message: wording.Line(f.Cause, wording.LineWidth), Type: wording.Short(string(f.Class)),
		Data: wording.Join("\n", wording.Cause(f), r.tail(f.Log)),
	}
}

func (r report) tail(log string) string {
	lines := excerpt.Tail(r.files, log, tailLines)
	if len(lines) == 0 {
		return ""
	}
	return "\nend of " + wording.Short(log) + ":\n" + wording.Disarm(strings.Join(lines, "\n"))
}

// setProblem gives a case exactly one result, for readers disagree on which of two wins.
func setProblem(testcase *junit.Testcase, problem *junit.Result, workFailed, excused bool) {
	switch {
	case excused:
		problem.Message = "ignored: " + problem.Message
		testcase.Skipped = problem
	case workFailed:
		testcase.Failure = problem
	default:
		testcase.Error = problem
	}
}

// suite keeps the names of its cases apart, for readers drop or merge cases of one name.
type suite struct {
	junit.Testsuite
	uses map[string]int
}

func newSuite(name string, started time.Time, took time.Duration) *suite {
	s := &suite{Name: name, Time: seconds(took.Seconds()), uses: map[string]int{}}
	if !started.IsZero() {
		s.SetTimestamp(started.UTC())
	}
	return s
}

func (s *suite) add(testcase junit.Testcase) {
	if s.uses[testcase.Name]++; s.uses[testcase.Name] > 1 {
		testcase.Name += fmt.Sprintf(" (%d)", s.uses[testcase.Name])
	}
	if testcase.Time == "" {
		testcase.Time = seconds(0)
	}
	if skipped := testcase.Skipped; skipped != nil && skipped.Data == "" {
		skipped.Data = skipped.Message // GitLab shows only the text
	}
	testcase.Classname = s.Name
	s.AddTestcase(testcase)
}

func seconds(value float64) string { return fmt.Sprintf("%.3f", max(value, 0)) }
