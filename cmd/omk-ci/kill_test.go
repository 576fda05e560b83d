package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"omk-ci/evidence/record"
)

const killSpec = `
agent: {command: 'echo "$OMK_TASK_ID $OMK_ATTEMPT" > $OMK_TASK_ID; cat a b >> $OMK_TASK_ID.seen 2>/dev/null || true'}
defaults: {prompt: Write.}
tasks:
  - {id: a, agent: {command: echo a > a}}
  - {id: b, agent: {command: echo b > b}}
  - {id: c, needs: [a, b], gates: [{type: command-pass, command: grep 2 c}]}
  - {id: d, needs: [a, b]}
  - {id: e, needs: [c, d], gates: [{type: file-contains, path: e.seen, pattern: b}]}
`

func TestARunKilledAtAnyMomentResumesToTheSameTree(t *testing.T) {
	t.Parallel()
	c := newCheckout(t, map[string]string{"omk.yaml": killSpec})
	unbroken := c.omk(0, "run")
	want := c.output("git", "rev-parse", unbroken.Branch+"^{tree}")
	whole, err := os.Stat(filepath.Join(unbroken.Dir, record.EventsFile))
	c.must(err)

	random := rand.New(rand.NewPCG(1, 2))
	for round := range 50 {
		id := fmt.Sprint("killed-", round)
		dir := filepath.Join(c.dir, record.RunsDir, id)
		run := c.command("omk-ci", "run", "--run-id", id)
		c.must(run.Start())
		// The moment is a point in the log, so the kills spread over the run however slow the machine is.
		waitForSize(t, filepath.Join(dir, record.EventsFile), 1+random.Int64N(whole.Size()*98/100))
		time.Sleep(time.Duration(random.IntN(3000)) * time.Microsecond)
		_ = run.Process.Kill() // it may have ended
		_ = run.Wait()

		before, err := record.Load(dir)
		c.must(err)
		resumed := c.omk(0, "run", "--resume", id)
		if got := c.output("git", "rev-parse", resumed.Branch+"^{tree}"); got != want {
			t.Fatalf("%s resumed to tree %s, want %s", id, got, want)
		}
		for i, task := range before.Tasks {
			if task.Status == record.StatusPassed && resumed.Tasks[i].Attempts != len(task.Attempts) {
				t.Fatalf("%s repeated task %s, which had passed", id, task.ID)
			}
		}
		if round%10 == 0 {
			c.omk(0, "replay", resumed.Archive)
		}
	}
}

func waitForSize(t *testing.T, path string, size int64) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(200 * time.Microsecond) {
		if info, err := os.Stat(path); err == nil && info.Size() >= size {
			return
		}
	}
	t.Fatalf("%s never reached %d bytes", path, size)
}

func TestASignalCancelsTheRunAndStillReports(t *testing.T) {
	t.Parallel()
	c := newCheckout(t, map[string]string{"omk.yaml": `
agent: {command: 'trap "" TERM INT; echo started; sleep 600'}
tasks: [{id: a, prompt: p, gates: [{type: file-exists, path: a}]}]`})
	for signal, wantCode := range map[syscall.Signal]int{syscall.SIGINT: 130, syscall.SIGTERM: 143} {
		id := fmt.Sprint("signal-", int(signal))
		run := c.command("omk-ci", "run", "--run-id", id)
		c.must(run.Start())
		waitForSize(t, filepath.Join(c.dir, record.RunsDir, id, "logs/a/attempt-1.log"), 1)
		c.must(run.Process.Signal(signal))
		_ = run.Wait() // the exit code is checked next
		state := c.omk(0, "status", filepath.Join(record.RunsDir, id, record.ArchiveFile))
		if code := run.ProcessState.ExitCode(); code != wantCode || state.Verdict != record.VerdictCancelled {
			t.Errorf("%v gave exit %d and verdict %s, want %d and cancelled", signal, code, state.Verdict, wantCode)
		}
	}
}
