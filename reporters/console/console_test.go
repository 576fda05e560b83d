package console

import (
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/charmbracelet/x/ansi"

	"omk-ci/evidence/record"
	"omk-ci/reporters/internal/sample"
)

// play folds the run's events again, and lets p see each one.
func play(t *testing.T, p *Progress, run sample.Run, after func()) {
	t.Helper()
	p.SetFiles(run.Files)
	r := &record.Record{}
	for _, e := range run.Events {
		if err := r.Add(e); err != nil {
			t.Fatal(err)
		}
		p.Observe(e, r)
		after()
	}
	p.Close()
}

func logOf(t *testing.T, run sample.Run) string {
	t.Helper()
	var out strings.Builder
	play(t, start(&out, nil, false), run, func() {})
	return out.String()
}

func TestGolden(t *testing.T) {
	for _, run := range sample.All() {
		var summary strings.Builder
		Summary(&summary, run.Record, ".omk/runs/ID")
		sample.Golden(t, run.Name+".txt", "-- stderr --\n"+logOf(t, run)+"-- stdout --\n"+summary.String())
	}
}

func FuzzLogIsInert(f *testing.F) {
	f.Add(sample.Markup)
	f.Fuzz(func(t *testing.T, text string) { sample.RequireInert(t, logOf(t, sample.Hostile(text))) })
}

func FuzzSafeWriterIsInertHoweverWritesAreSplit(f *testing.F) {
	for size := range uint8(5) {
		f.Add(sample.Markup, size)
	}
	f.Add(strings.Repeat("#", maxLine+200)+"[error]", uint8(255))
	f.Fuzz(func(t *testing.T, text string, size uint8) {
		var out strings.Builder
		w := NewSafeWriter(&out)
		for chunk := range slices.Chunk([]byte(text), int(size)+1) {
			if n, err := w.Write(chunk); n != len(chunk) || err != nil || len(w.pending) > maxLine {
				t.Fatalf("wrote %d of %d, holds %d: %v", n, len(chunk), len(w.pending), err)
			}
		}
		if err := w.Close(); err != nil {
			t.Fatal(err)
		}
		sample.RequireInert(t, out.String())
	})
}

func TestSafeWriterLeavesOrdinaryTextAlone(t *testing.T) {
	var out strings.Builder
	w := NewSafeWriter(&out)
	_, _ = io.WriteString(w, "\tstd::vec é\r\n\n## [x")
	if got := out.String(); got != "\tstd::vec é\n\n" {
		t.Errorf("before Close: %q", got)
	}
	if _ = w.Close(); !strings.HasSuffix(out.String(), "\n## [x\n") {
		t.Errorf("after Close: %q", out.String())
	}
}

func TestLiveViewShowsWhatRunsAndFitsTheWindow(t *testing.T) {
	run := sample.Passed()
	var b board
	r := &record.Record{}
	for _, e := range run.Events {
		if err := r.Add(e); err != nil {
			t.Fatal(err)
		}
		b.update(e, r)
		if e.Type == record.UsageMetered && e.Attempt == 2 {
			sample.Golden(t, "live.txt", strings.Join(b.draw(e.Time.Add(2*time.Second), 100, 24, false), "\n")+"\n")
		}
		for _, size := range [][2]int{{1, 1}, {20, 2}, {30, 3}, {80, 24}} {
			view := b.draw(e.Time, size[0], size[1], true)
			if len(view) >= size[1] || slices.ContainsFunc(view, func(line string) bool { return ansi.StringWidth(line) >= size[0] }) {
				t.Fatalf("does not fit %v: %q", size, view)
			}
		}
	}
	if len(b.rows) > 0 || len(b.ended) != b.tasks {
		t.Errorf("at the end: %+v", b)
	}
}

// screen is a terminal that knows only how to erase its last lines.
type screen struct {
	lines  []string
	frames int
}

func (s *screen) Write(data []byte) (int, error) {
	text := string(data)
	for n := 1; n <= len(s.lines); n++ {
		if rest, ok := strings.CutPrefix(text, erase(n)); ok {
			s.lines, s.frames, text = s.lines[:len(s.lines)-n], s.frames+1, rest
			break
		}
	}
	s.lines = slices.AppendSeq(s.lines, strings.Lines(text))
	return len(data), nil
}

func TestLiveViewLeavesOnlyResultsBehind(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var terminal screen
		play(t, start(&terminal, func() (int, int) { return 80, 24 }, false), sample.Failed(), func() { time.Sleep(time.Second) })
		if terminal.frames == 0 {
			t.Error("nothing was drawn")
		}
		sample.Golden(t, "screen.txt", strings.Join(terminal.lines, ""))
	})
}

func TestAReaderThatStopsReadingHoldsNothingUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		reader, writer := io.Pipe()
		defer reader.Close()
		started := time.Now()
		play(t, start(writer, nil, false), sample.Failed(), func() {})
		if waited := time.Since(started); waited > closeWait {
			t.Errorf("waited %v", waited)
		}
	})
}

func TestClosedStreamsDoNotEndTheProcess(t *testing.T) {
	if os.Getenv("CONSOLE_TEST_CHILD") != "" {
		play(t, New(os.Stderr), sample.Failed(), func() {})
		Summary(os.Stdout, sample.Failed().Record, "")
		os.Exit(7)
	}
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer writer.Close()
	reader.Close()
	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env, child.Stdout, child.Stderr = append(os.Environ(), "CONSOLE_TEST_CHILD=1"), writer, writer
	if err := child.Run(); child.ProcessState.ExitCode() != 7 {
		t.Errorf("the child did not reach its end: %v", err)
	}
}
