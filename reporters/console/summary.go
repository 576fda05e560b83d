package console

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"omk-ci/evidence/plain"
	"omk-ci/evidence/record"
	"omk-ci/reporters/wording"
)

// maxRows keeps the summary of a big run on a screen or two. Tasks that went wrong come first.
const maxRows = 100

// Summary prints how a run ended or where it stands. dir is the run folder, or empty for an archive.
// The last line of a red run names the task, the gate, the cause and the log. Nobody has to be reading.
func Summary(w io.Writer, r *record.Record, dir string) {
	SurviveClosedPipes()
	s := summary{r, dir, paletteOf(w)}
	_, _ = io.WriteString(w, wording.Join("\n", s.verdict(), s.table(), s.nextSteps(), s.lastLine()))
}

type summary struct {
	*record.Record
	dir     string
	colours palette
}

func (s summary) word() string {
	return s.colours.paint(wording.ToneOf(s.Verdict), wording.Verdict(s.Record))
}

func (s summary) verdict() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s %s: %s (%s)\n", s.word(), wording.Name(s.Record), wording.Tally(s.Record), wording.Elapsed(s.Record))
	if cause := wording.FirstCause(s.Record); cause != nil {
		fmt.Fprintf(&text, "first cause: %s\n", wording.Cause(cause))
	}
	for _, notice := range wording.Notices(s.Record) {
		fmt.Fprintln(&text, s.colours.paint(wording.Warn, notice.String()))
	}
	if banners := wording.Banners(s.Record); len(banners) > 0 {
		fmt.Fprintf(&text, "modes: %s\n", strings.Join(banners, ", "))
	}
	return text.String()
}

func (s summary) table() string {
	type line struct{ name, status, about string }
	var lines []line
	tasks := slices.Concat(wording.ByUrgency(s.Record), s.Helpers)
	for _, task := range tasks[:min(len(tasks), maxRows)] {
		about := wording.Join("; ", wording.Effort(s.Record, task), wording.Modes(task.Modes), remarks(wording.Gates(task), task.Failure))
		lines = append(lines, line{wording.Short(task.ID), wording.Status(s.Record, task), about})
	}
	if check := s.FinalCheck(); check != nil {
		about := wording.Duration(wording.Took(s.Record, &check.Judgement)) + ", " + wording.Count(len(check.Gates), "gate")
		lines = append(lines, line{finalCheck, wording.Outcome(s.Record, &check.Judgement), wording.Join("; ", about, remarks(check.Gates, check.Failure))})
	}
	nameWidth, statusWidth := 0, 0
	for _, line := range lines {
		nameWidth, statusWidth = max(nameWidth, ansi.StringWidth(line.name)), max(statusWidth, len(line.status))
	}
	var text strings.Builder
	for _, line := range lines {
		tone := wording.ToneOf(line.status)
		row := fmt.Sprintf("  %s %s  %s  %s", s.colours.paint(tone, tone.Symbol()), pad(line.name, nameWidth), pad(line.status, statusWidth), line.about)
		text.WriteString(strings.TrimRight(row, " ") + "\n")
	}
	if more := len(tasks) - maxRows; more > 0 {
		fmt.Fprintf(&text, "  and %s in the report\n", wording.Count(more, "more task"))
	}
	return text.String()
}

// remarks gives the failure, and the gates that prove no more than an exit code.
func remarks(gates []record.GateResult, failure *record.Failure) string {
	var reason string
	if failure != nil {
		reason = wording.Short(failure.Cause)
	}
	var weak []string
	for _, gate := range gates {
		if gate.ExitCodeOnly {
			weak = append(weak, gate.Label)
		}
	}
	if len(weak) == 0 {
		return reason
	}
	brief := func(label string) string { return wording.Line(label, 48) }
	return wording.Join("; ", reason, plain.List(weak, 2, brief)+" ("+wording.ExitCodeOnly+")")
}

func (s summary) nextSteps() string {
	var text strings.Builder
	add := func(label, value string) {
		if value != "" {
			fmt.Fprintf(&text, "%-8s %s\n", label+":", value)
		}
	}
	add("run", wording.Short(s.Run.ID))
	add("usage", wording.Usage(s.Usage, s.Run.Prices))
	replay := wording.Replay(s.Record)
	if s.dir != "" && s.Ended() {
		add("report", s.path(record.HTMLFile))
		replay = wording.ReplayFrom(s.Record, s.path(record.ArchiveFile))
	}
	add("replay", replay)
	if s.Verdict == record.VerdictPass {
		add("branch", wording.Short(s.Branch))
	} else {
		add("partial", wording.Short(s.Branch))
	}
	add("merge", wording.Merge(s.Record))
	add("resume", wording.Resume(s.Record))
	return text.String()
}

func (s summary) lastLine() string {
	cause := wording.FirstCause(s.Record)
	if cause == nil || s.Verdict != record.VerdictFail && s.Verdict != record.VerdictError {
		return ""
	}
	if s.dir == "" && s.Digest == "" { // it never had a folder
		return fmt.Sprintf("%s %s\n", s.word(), wording.Cause(cause))
	}
	return fmt.Sprintf("%s %s; log: %s\n", s.word(), wording.Cause(cause), s.path(cmp.Or(cause.Log, record.EventsFile)))
}

func (s summary) path(name string) string {
	return wording.Disarm(strings.ReplaceAll(plain.Text(filepath.Join(s.dir, name)), "\n", " "))
}
