package worktree

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
)

// git says where and how git runs. Source.git and Repo.git are the two kinds.
type git struct {
	dir string
	env []string
}

// newGit allows only the named variables through, so git sees no secret and no inherited GIT_DIR.
func newGit(dir string, inherit ...string) git {
	env := []string{"LC_ALL=C", "GIT_TERMINAL_PROMPT=0", "GIT_OPTIONAL_LOCKS=0", "GIT_NO_REPLACE_OBJECTS=1", "GIT_NO_LAZY_FETCH=1"}
	for _, name := range append(inherit, "PATH", "TMPDIR", "GIT_EXEC_PATH", "DEVELOPER_DIR") {
		if value, ok := os.LookupEnv(name); ok {
			env = append(env, name+"="+value)
		}
	}
	return git{dir: dir, env: env}
}

// with adds NAME=value pairs to the environment.
func (g git) with(env ...string) git {
	return git{dir: g.dir, env: slices.Concat(g.env, env)}
}

func (g git) command(ctx context.Context, args ...string) *exec.Cmd {
	quiet := []string{"-c", "core.hooksPath=" + os.DevNull, "-c", "core.fsmonitor=false"}
	cmd := exec.CommandContext(ctx, "git", append(quiet, args...)...)
	cmd.Dir, cmd.Env = g.dir, g.env
	// In a group of its own, git outlasts the Ctrl-C after which the work is still published.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	// SIGTERM lets git remove its lock files; the group takes in the filters that it started.
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	cmd.WaitDelay = 2 * time.Second
	return cmd
}

// stream runs git to its end. Either stream may be nil.
func (g git) stream(ctx context.Context, stdin io.Reader, stdout io.Writer, args ...string) error {
	var stderr bytes.Buffer
	cmd := g.command(ctx, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, stdout, &stderr
	switch err := cmd.Run(); {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	default:
		return &gitError{command: args[0], stderr: stderr.String(), err: err}
	}
}

// output returns what git printed, less the last newline, also when it failed.
func (g git) output(ctx context.Context, args ...string) (string, error) {
	var stdout strings.Builder
	err := g.stream(ctx, nil, &stdout, args...)
	return strings.TrimSuffix(stdout.String(), "\n"), err
}

// gitError keeps git's own words and its exit code.
type gitError struct {
	command, stderr string
	err             error
}

func (e *gitError) Unwrap() error { return e.err }

func (e *gitError) Error() string {
	if words := strings.Fields(e.stderr); len(words) > 0 {
		return fmt.Sprintf("git %s: %s", e.command, strings.Join(words, " "))
	}
	return fmt.Sprintf("git %s: %v", e.command, e.err)
}

// saidNo reports exit code 1, by which git answers a question with no.
func saidNo(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == 1
}

// records splits the output of a command that was given -z.
func records(output string) []string {
	return strings.FieldsFunc(output, func(r rune) bool { return r == 0 })
}

// server is a git command that stays up and answers requests on its stdin. It starts on first
// use, and ends when that pipe closes, so also when omk-ci is killed.
type server struct {
	git  git
	args []string

	mu      sync.Mutex
	cmd     *exec.Cmd
	stdin   io.WriteCloser
	stdout  io.ReadCloser
	answers *bufio.Reader
	stderr  bytes.Buffer
	closed  bool
}

// ask sends a request that fits in a pipe's buffer. read must take the whole answer, or fail.
func (s *server) ask(ctx context.Context, request string, read func(*bufio.Reader) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.cmd == nil {
		if err := s.start(); err != nil {
			return &gitError{command: s.args[0], err: err}
		}
	}
	process := s.cmd.Process
	spare := context.AfterFunc(ctx, func() { _ = process.Kill() }) // it may have ended already
	_, err := io.WriteString(s.stdin, request)
	if err == nil {
		err = read(s.answers)
	}
	if !spare() {
		s.stop()
		return ctx.Err()
	}
	if err != nil {
		s.stop() // half an answer may be left in the pipe
		return &gitError{command: s.args[0], stderr: s.stderr.String(), err: err}
	}
	return nil
}

func (s *server) start() (err error) {
	if s.closed {
		return os.ErrClosed
	}
	cmd := s.git.command(context.Background(), s.args...)
	s.stderr.Reset()
	cmd.Stderr = &s.stderr
	if s.stdin, err = cmd.StdinPipe(); err != nil {
		return err
	}
	if s.stdout, err = cmd.StdoutPipe(); err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	s.cmd, s.answers = cmd, bufio.NewReaderSize(s.stdout, bufferSize)
	return nil
}

func (s *server) stop() {
	s.stdin.Close()
	s.stdout.Close()
	_ = s.cmd.Wait() // a failure has shown in the answer already
	s.cmd = nil
}

func (s *server) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed = true; s.cmd != nil {
		s.stop()
	}
}
