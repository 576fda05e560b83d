package proc

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"
)

// strays leaves a plain child, an orphan and a process in another session, and prints their ids on one line.
const strays = `sleep 60 & echo $! $(sleep 60 >&2 & echo $!) $(setsid sh -c 'sleep 60 >&2 & echo $!')`

func living(t *testing.T, pids string) (alive []string) {
	t.Helper()
	if strings.Trim(pids, "0123456789 \n") != "" || pids == "" {
		t.Fatalf("not process ids: %q", pids)
	}
	for pid := range strings.FieldsSeq(pids) {
		if stat, err := os.ReadFile(fmt.Sprintf("/proc/%s/stat", pid)); err == nil && !strings.Contains(string(stat), ") Z ") {
			alive = append(alive, pid)
		}
	}
	return alive
}

func awaitDeath(t *testing.T, pids string) {
	t.Helper()
	for start := time.Now(); living(t, pids) != nil; time.Sleep(5 * time.Millisecond) {
		if time.Since(start) > 20*time.Second {
			t.Fatalf("%v live on", living(t, pids))
		}
	}
}

func TestNothingOutlivesACommand(t *testing.T) {
	pool := newPool(t)
	for ending, cancelled := range map[string]bool{"exit": false, "wait": true} {
		ctx, cancel := context.WithCancel(t.Context())
		w := &tripwire{trip: func() {
			if cancelled {
				cancel()
			}
		}}
		_, err := pool.Run(ctx, script(strays+"; "+ending, w), nil)
		cancel()
		if alive := living(t, w.output.String()); alive != nil || (err != nil) != cancelled {
			t.Errorf("after %s: %v live on; error %v", ending, alive, err)
		}
	}
}

func TestNothingOutlivesAKilledOwner(t *testing.T) {
	owner := exec.Command(os.Args[0])
	owner.Env = append(os.Environ(), ownerVariable+"=echo $PPID $(exec 2>/dev/null; "+strings.Replace(strays, "60 &", "60 >&2 &", 1)+"); sleep 60")
	owner.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	output, err := owner.StdoutPipe()
	if err == nil {
		err = owner.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	pids, _ := bufio.NewReader(output).ReadString('\n')
	before := living(t, pids)
	if err := syscall.Kill(-owner.Process.Pid, syscall.SIGKILL); err != nil || len(before) != 4 {
		t.Errorf("of %q only %v lived; kill: %v", pids, before, err)
	}
	_ = owner.Wait() // it was killed
	awaitDeath(t, pids)
}

func TestAKilledHelperIsAnError(t *testing.T) {
	pool := newPool(t)
	var pids strings.Builder
	if _, err := pool.Run(t.Context(), script("sleep 60 & echo $$ $!; kill -9 $PPID; wait", &pids), nil); err == nil {
		t.Error("no error")
	}
	awaitDeath(t, pids.String())
	if got, err := pool.Run(t.Context(), script("exit 3", nil), nil); got.Code != 3 || err != nil {
		t.Errorf("the next command: %+v, %v", got, err)
	}
}
