package proc

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// ownerVariable makes the test binary stand in for omk-ci, running the script that it holds.
const ownerVariable = "PROC_TEST_OWNER"

func TestMain(m *testing.M) {
	Main()
	if text := os.Getenv(ownerVariable); text != "" {
		_, err := new(Pool).Run(context.Background(), script(text, os.Stdout), nil)
		exit(err)
	}
	os.Exit(m.Run())
}

func script(text string, output io.Writer) Command {
	return Command{Argv: []string{"sh", "-c", text}, Env: []string{"PATH=" + os.Getenv("PATH")}, Stdout: output, Stderr: output}
}

func newPool(t testing.TB) *Pool {
	pool := new(Pool)
	t.Cleanup(pool.Close)
	return pool
}

func TestRun(t *testing.T) {
	pool := newPool(t)
	for _, test := range []struct {
		name, script, output string
		change               func(*Command)
		want                 Exit
	}{
		{name: "exit code", script: "exit 7", want: Exit{Code: 7}},
		{name: "signal", script: "kill -9 $$", want: Exit{Code: 137}},
		{name: "streams keep their order", script: "echo a; echo b >&2; echo c", output: "a\nb\nc\n"},
		{name: "no input", script: "cat"},
		{name: "input", script: "cat", output: "text", change: func(c *Command) { c.Stdin = strings.NewReader("text") }},
		{name: "unread input", script: ":", change: func(c *Command) { c.Stdin = strings.NewReader(strings.Repeat("x", 1<<20)) }},
		{name: "dropped errors", script: "echo a; echo b >&2", output: "a\n", change: func(c *Command) { c.Stderr = nil }},
		{name: "later setting wins", script: "printf %s $A", output: "\xff", change: func(c *Command) { c.Env = append(c.Env, "A=1", "A=\xff") }},
		{name: "long output", script: "head -c 3000000 /dev/zero", output: strings.Repeat("\x00", 3000000)},
		{name: "timeout", script: "sleep 60", want: Exit{Code: 137, TimedOut: true}, change: func(c *Command) { c.Timeout = time.Millisecond }},
	} {
		t.Run(test.name, func(t *testing.T) {
			var output strings.Builder
			c := script(test.script, &output)
			if test.change != nil {
				test.change(&c)
			}
			got, err := pool.Run(t.Context(), c, nil)
			if err != nil || got != test.want || output.String() != test.output {
				t.Errorf("got %+v, %v, %.80q; want %+v, %.80q", got, err, output.String(), test.want, test.output)
			}
		})
	}
}

func TestCommandsThatCannotRun(t *testing.T) {
	pool := newPool(t)
	if _, err := pool.Run(t.Context(), Command{Argv: []string{"sh"}, Env: []string{"PATH=" + t.TempDir()}}, nil); !errors.Is(err, exec.ErrNotFound) {
		t.Errorf("a program outside the command's PATH: %v", err)
	}
	if _, err := pool.Run(t.Context(), Command{Argv: []string{"/bin/sh"}, Dir: t.TempDir() + "/missing"}, nil); err == nil {
		t.Error("a command ran in a missing folder")
	}
}

// tripwire calls its function at each write.
type tripwire struct {
	output strings.Builder
	trip   func()
}

func (w *tripwire) Write(p []byte) (int, error) {
	defer w.trip()
	return w.output.Write(p)
}

func TestCancelGivesGraceThenKills(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	w := &tripwire{trip: cancel}
	c := script("trap 'echo asked' TERM; echo ready; while :; do sleep 0.05; done", w)
	c.Grace = time.Hour
	got, err := newPool(t).Run(ctx, c, nil)
	if !errors.Is(err, context.Canceled) || got != (Exit{Code: 137}) || !strings.Contains(w.output.String(), "asked") {
		t.Errorf("got %+v, %v, %q", got, err, w.output.String())
	}
}

func TestTerminateNeverAimsAtAGroup(t *testing.T) {
	if err := Terminate(0); err == nil {
		t.Error("process 0 was accepted")
	}
}

func TestGoCacheProgramQuotesOnlyWhereItMust(t *testing.T) {
	if got := GoCacheProgram("/bin/omk-ci", []string{"/a", "/b c"}); !strings.HasPrefix(got, "/bin/omk-ci ") || !strings.HasSuffix(got, ` /a "/b c"`) {
		t.Errorf("got %s", got)
	}
}
