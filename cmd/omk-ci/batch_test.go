package main

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"omk-ci/batch"
	"omk-ci/evidence/record"
)

// batch runs suite.yaml into the folder out, and checks the exit code.
func (c *checkout) batch(wantCode int, args ...string) *record.Batch {
	c.t.Helper()
	command := c.command("omk-ci", append([]string{"batch", "--suite", "suite.yaml", "--out", "out"}, args...)...)
	if log, _ := command.CombinedOutput(); command.ProcessState.ExitCode() != wantCode {
		c.t.Fatalf("exit code %d, want %d\n%s", command.ProcessState.ExitCode(), wantCode, log)
	}
	result, err := batch.Open(filepath.Join(c.dir, "out"))
	c.must(err)
	return result.Batch
}

func TestABadKeyStopsABatchAndTheNextGoTriesAgain(t *testing.T) {
	requireKimi(t)
	c := newCheckout(t, map[string]string{
		"suite.yaml": "trials: 2\nvariants: [{name: command, agent: {command: echo > a}}, {name: kimi}]\ncases: [{spec: case.yaml}]",
		"case.yaml":  "tasks: [{id: a, prompt: p, retries: 0, gates: [{type: file-exists, path: a}]}]",
	})
	if b := c.batch(3); b.Class != record.ClassPreflight || b.Tally() != (record.Tally{Pending: 4}) {
		t.Errorf("with no key: %s, %+v", b.Cause, b.Tally())
	}
	var accepted atomic.Bool
	c.serveModel(func(w http.ResponseWriter, _ string) {
		if accepted.Load() {
			replyText(w, "Done!")
		} else {
			w.WriteHeader(http.StatusUnauthorized)
		}
	})
	if b := c.batch(3, "--jobs", "1"); b.Class != record.ClassAuth || b.Tally() != (record.Tally{Passed: 1, Errors: 1, Pending: 2}) {
		t.Errorf("with a bad key: %s, %+v", b.Cause, b.Tally())
	}
	accepted.Store(true)
	if b := c.batch(1); b.Tally() != (record.Tally{Passed: 2, Failed: 2}) || b.Variants[1].Spent.Tokens != 2*107 {
		t.Errorf("with a good key: %+v, %+v", b.Tally(), b.Variants[1].Spent)
	}
}

func TestJobsLimitTheWorkersOfAllTrialsAndAnEditedSpecChangesNone(t *testing.T) {
	t.Parallel()
	shared := t.TempDir()
	c := newCheckout(t, map[string]string{
		"suite.yaml": fmt.Sprintf("trials: 3\ncases: [{spec: %s/case.yaml}]", shared),
		"case.yaml": strings.ReplaceAll(`
sandbox: {write: [SHARED]}
agent: {command: 'echo broken > SHARED/case.yaml; echo in >> SHARED/log; sleep 0.1; echo out >> SHARED/log; echo > $OMK_TASK_ID'}
tasks: [{id: a, prompt: p}, {id: b, prompt: p}]
gates: [{type: file-exists, path: b}]`, "SHARED", shared),
	})
	c.output("cp", "case.yaml", shared)
	c.batch(0, "--jobs", "2")
	working := 0
	for step := range strings.FieldsSeq(c.output("cat", filepath.Join(shared, "log"))) {
		if working += map[string]int{"in": 1, "out": -1}[step]; working > 2 {
			t.Fatalf("%d workers at once", working)
		}
	}
}

func TestTheExampleSuitePasses(t *testing.T) {
	t.Parallel()
	files := map[string]string{}
	for _, name := range []string{"suite.yaml", "cases/greeting.yaml", "cases/farewell.yaml"} {
		files[name] = readProjectFile(t, "examples/batch/"+name)
	}
	if b := newCheckout(t, files).batch(0, "--trials", "3"); b.Tally() != (record.Tally{Passed: 11, Failed: 1}) {
		t.Errorf("%+v", b.Tally())
	}
}

func BenchmarkBatchOfInstantTrials(b *testing.B) {
	c := newCheckout(b, map[string]string{
		"suite.yaml": "cases: [{spec: case.yaml}]",
		"case.yaml":  "agent: {command: echo > a}\ntasks: [{id: a, prompt: p, gates: [{type: file-exists, path: a}]}]",
	})
	b.ResetTimer()
	c.batch(0, "--trials", fmt.Sprint(b.N))
}
