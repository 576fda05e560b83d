// Package testreport reads what test runners write into one list of cases.
//
// Every reader streams, and keeps a bounded amount of text for each case. A test that starts and
// never ends has failed. Totals that a report claims are ignored.
package testreport

import (
	"bufio"
	"errors"
	"io"
	"regexp"
	"strings"
	"sync"

	"omk-ci/evidence/record"
)

// Status is how a case ended.
type Status string

// The statuses.
const (
	Passed  Status = "passed"
	Failed  Status = "failed"
	Skipped Status = "skipped"
)

// Case is one test. Suite and Name identify it.
type Case struct {
	Suite     string `json:"suite"` // package, class, file or binary
	Name      string `json:"name"`
	Lasting   string `json:"lasting,omitempty"` // identifies it in place of a Name that changes when code moves
	Status    Status `json:"status"`
	Parent    string `json:"parent"`    // what the case counts by if it is generated
	Generated bool   `json:"generated"` // known to be a subtest or one of a set of parameters
	Group     bool   `json:"group"`     // it stands for a group of tests whose hook failed
	Title     string `json:"title"`     // the part of the name to look for in source code
	Dir       string `json:"dir"`       // where relative paths in Message start, if known
	File      string `json:"file"`      // where it is defined, if known
	Line      int    `json:"line"`
	Message   string `json:"message"` // why it failed
}

// Report is the result of one or more runs.
type Report struct {
	Cases []Case
	// Cut names the packages, files and runs that exited without reaching the end of their tests.
	Cut []string
}

// Parser reads one format.
type Parser func(io.Reader) (Report, error)

// ErrEmpty is the error for a JUnit report with no element in it.
var ErrEmpty = errors.New("is empty")

const (
	maxMessage = 4096
	maxLine    = 1 << 20
	unfinished = "the test started and never ended"
)

// Add appends another report.
func (r *Report) Add(other Report) {
	r.Cases, r.Cut = append(r.Cases, other.Cases...), append(r.Cut, other.Cut...)
}

// Counts sums up the cases.
func (r Report) Counts() record.TestCounts {
	var counts record.TestCounts
	for _, c := range r.Cases {
		switch c.Status {
		case Passed:
			counts.Passed++
		case Skipped:
			counts.Skipped++
		default:
			counts.Failed++
		}
	}
	return counts
}

// FullName names the case for people.
func (c Case) FullName() string {
	if c.Suite == "" || strings.HasPrefix(c.Name, c.Suite) {
		return c.Name
	}
	return strings.TrimSpace(c.Suite + " " + c.Name)
}

func (c *Case) explain(text string) {
	c.Message += text[:min(len(text), max(0, maxMessage-len(c.Message)))]
}

var parameters = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)^([\w.:]*)(\([^)]*\))?(\[.*| with data set .*|/.*)$`)
})

// cutParameters turns add[1-2], add(int)[1] and TestAdd/zero into the name of their function.
func cutParameters(name string) (parent string, generated bool) {
	if match := parameters().FindStringSubmatch(name); match != nil {
		return match[1], true
	}
	return name, false
}

// eachLine drops what a line holds past maxLine.
func eachLine(r io.Reader, visit func(line []byte) error) error {
	lines := bufio.NewReaderSize(r, maxLine)
	for continued := false; ; {
		line, more, err := lines.ReadLine()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil && !continued {
			err = visit(line)
		}
		if err != nil {
			return err
		}
		continued = more
	}
}
