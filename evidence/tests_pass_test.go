package evidence_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"omk-ci/evidence"
)

// junit writes a case for each word: NAME passes, NAME! fails and NAME? is skipped.
func junit(file, words string) string {
	var cases strings.Builder
	for word := range strings.FieldsSeq(words) {
		child := map[byte]string{'!': "<failure>at " + file + ":7</failure>", '?': "<skipped/>"}[word[len(word)-1]]
		fmt.Fprintf(&cases, `<testcase classname="c" file=%q name=%q>%s</testcase>`, file, strings.TrimRight(word, "!?"), child)
	}
	return "<testsuite>" + cases.String() + "</testsuite>"
}

func reported(text string) evidence.Gate {
	return evidence.Gate{Type: evidence.TestsPass, Command: text, Report: "out/*.xml"}
}

func TestABadReportIsNamed(t *testing.T) {
	outside := filepath.Join(t.TempDir(), "good.xml")
	if err := os.WriteFile(outside, []byte(junit("", "a")), 0o600); err != nil {
		t.Fatal(err)
	}
	for text, detail := range map[string]string{
		"rm out/old.xml":                    "missing",
		"true":                              "stale",
		": >out/new.xml":                    "is empty",
		"echo '<testsuite/>' >out/a.xml":    "is empty",
		"head -c 30 out/old.xml >out/a.xml": "malformed",
		"echo '<html/>' >out/a.xml":         "malformed",
		"dd if=/dev/null of=out/a.xml bs=1048576 seek=257": "too large",
		"mkfifo out/a.xml":                                   "not a regular file",
		"rm -r out; mkfifo out":                              "missing",
		"ln -s " + outside + " out/a.xml":                    "not a regular file",
		"rm -r out; ln -s " + filepath.Dir(outside) + " out": "missing",
		"cp out/old.xml out/a.xml; exit 3":                   "exited 3",
	} {
		newScene(t, tree{"out/old.xml": junit("", "a")}, nil).expect(t, reported(text), false, detail)
	}
}

func TestTestsMustGoOnRunning(t *testing.T) {
	const file = "test/a.test.js"
	for _, c := range []struct {
		name, before, after string
		edited, waived      bool
		red                 string
	}{
		{name: "mended", before: "a b!", after: "a b"},
		{name: "grown", before: "a", after: "a b c?"},
		{name: "no tests before", after: "a"},
		{name: "skipped all along", before: "a b?", after: "a"},
		{name: "other parameters", before: "p[1] p[2]", after: "p[3]"},
		{name: "renamed", before: "a b", after: "a c", edited: true},
		{name: "waived", before: "a b", after: "a", edited: true, waived: true},
		{name: "failing", before: "a", after: "a b!", red: "1 test failed: c b"},
		{name: "all skipped", after: "a?", red: "min_tests"},
		{name: "vanished", before: "a b!", after: "a", red: "not after it: c b"},
		{name: "now skipped", before: "a b", after: "a b? c", edited: true, red: "c b"},
		{name: "one of two namesakes", before: "a a", after: "a", red: "c a"},
		{name: "all parameters", before: "a p[1]", after: "a", red: "c p[1]"},
		{name: "replaced with no edit", before: "a b", after: "a c", red: "c b"},
		{name: "deleted", before: "a b", after: "a", edited: true, red: "c b"},
	} {
		t.Run(c.name, func(t *testing.T) {
			change := tree{"results": junit(file, c.after)}
			if c.edited {
				change[file] = c.after
			}
			s := newScene(t, tree{"results": junit(file, c.before), file: "a b p"}, change)
			s.Waived = func(path string) bool { return c.waived && path == file }
			outcome := s.expect(t, reported("mkdir out; cp results out/a.xml"), c.red == "", c.red)
			if wasRed := c.before == "" || strings.Contains(c.before, "!"); outcome.Passed && outcome.RedBefore != wasRed {
				t.Errorf("RedBefore is %v", outcome.RedBefore)
			}
			for _, failure := range outcome.FailedTests {
				if failure.File != file || failure.Line != 7 {
					t.Errorf("failed at %+v", failure)
				}
			}
		})
	}
}

func TestAnUnstableNameDoesNotVanish(t *testing.T) {
	s := newScene(t, tree{"results": junit("", "a seed-PID")}, tree{"new": "x"})
	s.expect(t, reported("mkdir out; sed s/PID/$$/ results >out/a.xml"), true, "2 tests passed")
	if runs := s.baseRuns.Load(); runs != 2 {
		t.Errorf("the base ran %d times", runs)
	}
}

func TestATreeRunsOnceAsABase(t *testing.T) {
	gate, base := reported("mkdir out; cp results out/a.xml"), tree{"results": junit("", "a")}
	first := newScene(t, base, tree{"one": "x"})
	first.Log = io.Discard
	var checks sync.WaitGroup
	for range 4 {
		checks.Go(func() {
			if outcome, err := gate.Check(t.Context(), first.Subject); err != nil || !outcome.Passed {
				t.Errorf("%+v, %v", outcome, err)
			}
		})
	}
	checks.Wait()
	next := newScene(t, tree{"results": base["results"], "one": "x"}, tree{"two": "x"})
	next.Baselines = first.Baselines
	next.expect(t, gate, true, "")
	if first.baseRuns.Load() != 1 || next.baseRuns.Load() != 0 {
		t.Errorf("the bases ran %d and %d times", first.baseRuns.Load(), next.baseRuns.Load())
	}
}

func TestGoTestsRunFirstOnABaseThatWarmsTheCache(t *testing.T) {
	for text, baseRuns := range map[string]int32{"false; go test ./...": 1, "false; pytest": 0} {
		s := newScene(t, tree{"results": "x"}, tree{"one": "x"})
		s.Base.Warms = true
		s.expect(t, reported(text), false, "exited 1")
		if runs := s.baseRuns.Load(); runs != baseRuns {
			t.Errorf("for %q the base ran %d times", text, runs)
		}
	}
}

func TestProbeLeavesTheBaseAlone(t *testing.T) {
	s := newScene(t, tree{"results": junit("", "a b")}, tree{"results": junit("", "a")})
	outcome, err := reported("mkdir out; cp results out/a.xml").Probe(t.Context(), s.Subject)
	if err != nil || !outcome.Passed || s.baseRuns.Load() > 0 {
		t.Errorf("%+v, %v", outcome, err)
	}
}
