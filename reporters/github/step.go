package github

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"omk-ci/evidence/record"
	"omk-ci/reporters/markdown"
	"omk-ci/reporters/wording"
)

// summaryLimit stays under 1 MiB, past which GitHub drops the whole summary.
const summaryLimit = 1_000_000

// Step is the workflow step that omk-ci runs in.
type Step struct {
	Log         io.Writer // takes workflow commands
	SummaryFile string
	OutputFile  string
}

// InActions reports whether this process is part of a workflow step.
func InActions() bool { return os.Getenv("GITHUB_ACTIONS") == "true" }

// CurrentStep returns the step that the environment names. Outside GitHub Actions it is one that writes nothing.
func CurrentStep(log io.Writer) Step {
	if !InActions() {
		return Step{Log: io.Discard}
	}
	return Step{Log: log, SummaryFile: os.Getenv("GITHUB_STEP_SUMMARY"), OutputFile: os.Getenv("GITHUB_OUTPUT")}
}

// Report writes the annotations, summary and outputs of a run. dir is its folder, or empty if it has none.
func (s Step) Report(r *record.Record, dir string) error {
	s.annotate(annotationsOf(r))
	state := r.State(dir)
	outputs := map[string]string{
		"verdict": string(state.Verdict), "class": string(state.Class), "run-id": state.RunID,
		"branch": state.Branch, "commit": state.Commit, "digest": state.Digest, "dir": dir,
		"archive":   existing(dir, record.ArchiveFile),
		"junit":     existing(dir, record.JUnitFile),
		"artifacts": existing(dir, path.Dir(record.JUnitFile)),
	}
	summary := func(room int) string { return markdown.Fit(r, os.DirFS(dir), room) }
	return errors.Join(s.Summarize(summary), s.SetOutputs(outputs))
}

// ReportText shows a result that has no record, such as a refused spec. A red one is annotated too.
func (s Step) ReportText(title, text string, red bool) error {
	if red {
		s.annotate([]annotation{{level: levelError, title: title, message: text}})
	}
	return s.Summarize(func(room int) string {
		// At worst the text is all backticks, and each fence as long.
		return "## " + markdown.Prose(title) + "\n\n" + markdown.Block(cut(text, room/4))
	})
}

// Summarize adds to the step summary. render is told how many bytes are left.
func (s Step) Summarize(render func(room int) string) error {
	if s.SummaryFile == "" {
		return nil
	}
	room := summaryLimit
	if info, err := os.Stat(s.SummaryFile); err == nil {
		room = max(room-int(info.Size()), 0)
	}
	return appendTo(s.SummaryFile, render(room)+"\n")
}

// SetOutputs sets outputs of the step.
func (s Step) SetOutputs(outputs map[string]string) error {
	if s.OutputFile == "" {
		return nil
	}
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(outputs)) {
		if value := outputs[name]; strings.ContainsAny(value, "\r\n") {
			// No value can hold a delimiter that is drawn after it.
			fmt.Fprintf(&text, "%s<<%s\n%s\n%[2]s\n", name, rand.Text(), value)
		} else {
			fmt.Fprintf(&text, "%s=%s\n", name, value)
		}
	}
	return appendTo(s.OutputFile, text.String())
}

// Warn shows a problem that leaves the verdict as it is.
func (s Step) Warn(problem string) {
	s.annotate([]annotation{{level: levelWarning, title: "omk-ci", message: wording.Line(problem, wording.LineWidth)}})
}

func existing(dir, name string) string {
	if _, err := fs.Stat(os.DirFS(dir), name); err != nil {
		return ""
	}
	return filepath.Join(dir, name)
}

func appendTo(name, text string) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}
