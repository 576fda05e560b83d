package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"omk-ci/evidence/record"
)

// checkout is a user's repository, for tests that need more than a script can do.
type checkout struct {
	t   testing.TB
	dir string
	env []string
}

func newCheckout(t testing.TB, files map[string]string) *checkout {
	t.Helper()
	c := &checkout{t: t, dir: t.TempDir(), env: []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "TMPDIR=" + t.TempDir(), "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_DATE=2027-01-01T00:00:00Z", "GIT_COMMITTER_DATE=2027-01-01T00:00:00Z", // equal files give an equal commit
		"KIMI_BASE_URL=http://127.0.0.1:1/v1", "GITHUB_API_URL=http://127.0.0.1:1",
	}}
	for name, content := range files {
		path := filepath.Join(c.dir, name)
		c.must(os.MkdirAll(filepath.Dir(path), 0o755))
		c.must(os.WriteFile(path, []byte(content), 0o644))
	}
	c.output("git", "init", "-q", "-b", "main")
	c.output("git", "add", "-A")
	c.output("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "-q", "-m", "start")
	return c
}

func (c *checkout) must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

func (c *checkout) command(name string, args ...string) *exec.Cmd {
	command := exec.Command(name, args...)
	command.Dir, command.Env = c.dir, c.env
	return command
}

func (c *checkout) output(name string, args ...string) string {
	c.t.Helper()
	out, err := c.command(name, args...).CombinedOutput()
	if err != nil {
		c.t.Fatalf("%s %q: %v\n%s", name, args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// omk runs a command that prints a run, and checks its exit code.
func (c *checkout) omk(wantCode int, args ...string) (state record.State) {
	c.t.Helper()
	var progress bytes.Buffer
	command := c.command("omk-ci", append(args, "--json")...)
	command.Stderr = &progress
	out, _ := command.Output() // the exit code is checked next
	if code := command.ProcessState.ExitCode(); code != wantCode {
		c.t.Fatalf("omk-ci %q exited %d, want %d\n%s", args, code, wantCode, &progress)
	}
	c.must(json.Unmarshal(out, &state))
	return state
}
