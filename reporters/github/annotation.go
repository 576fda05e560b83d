package github

import (
	"fmt"
	"strings"

	"omk-ci/evidence/plain"
	"omk-ci/evidence/record"
	"omk-ci/reporters/wording"
)

// What GitHub shows of one step.
const (
	annotationsPerLevel = 10
	annotationBytes     = 4000
)

const (
	levelError   = "error"
	levelWarning = "warning"
)

type annotation struct {
	level, title, message string
	file                  string
	line                  int
}

// annotationsOf leads with the first cause and its failed tests, for only the first few are shown.
func annotationsOf(r *record.Record) []annotation {
	var all []annotation
	title := "omk-ci: " + wording.Name(r)
	for _, failure := range failuresOf(r) {
		all = append(all, annotation{level: levelError, title: title, message: wording.Cause(failure)})
		if gate := wording.FailedGate(r, failure); gate != nil {
			for _, test := range gate.FailedTests {
				message := wording.Join("\n", test.Name+" failed", test.Message)
				all = append(all, annotation{levelError, test.Name, message, test.File, test.Line})
			}
		}
	}
	for _, notice := range wording.Notices(r) {
		all = append(all, annotation{level: levelWarning, title: title, message: notice.String()})
	}
	return all
}

func failuresOf(r *record.Record) []*record.Failure {
	first := wording.FirstCause(r)
	if first == nil {
		return nil
	}
	failures := []*record.Failure{first}
	for _, task := range r.Tasks {
		if task.Status == record.StatusFailed && task.Failure != nil && !task.Ignored && task.ID != first.Task {
			failure := *task.Failure
			failure.Task = task.ID
			failures = append(failures, &failure)
		}
	}
	return failures
}

func (s Step) annotate(all []annotation) {
	shown := map[string]int{}
	for _, a := range all {
		if shown[a.level]++; shown[a.level] <= annotationsPerLevel {
			fmt.Fprintln(s.Log, a.command())
		}
	}
}

func (a annotation) command() string {
	var properties []string
	if a.file != "" {
		properties = append(properties, "file="+escapeProperty(wording.Line(a.file, wording.LineWidth)))
		if a.line > 0 {
			properties = append(properties, fmt.Sprintf("line=%d", a.line))
		}
	}
	properties = append(properties, "title="+escapeProperty(wording.Short(a.title)))
	message := cut(wording.Disarm(plain.Text(a.message)), annotationBytes)
	return fmt.Sprintf("::%s %s::%s", a.level, strings.Join(properties, ","), escapeMessage(message))
}

func escapeMessage(text string) string {
	return strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A").Replace(text)
}

func escapeProperty(text string) string {
	return strings.NewReplacer(":", "%3A", ",", "%2C").Replace(escapeMessage(text))
}

// cut keeps whole characters of the first limit bytes, and marks the gap.
func cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}
