package meddle_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"omk-ci/evidence/protect/meddle"
)

func TestAnExitFailsOnlyInsideTests(t *testing.T) {
	tests := meddle.Tests{Checkers: []string{"compare it"}, Defines: func(string) bool { return false }}
	for _, c := range []struct{ language, program, source string }{
		{"python", "python3", "import sys\nif True: sys.exit()"},
		{"javascript", "node", "const a = 1\nprocess.exit()"},
		{"ruby", "ruby", "exit 1 if false\nat_exit { exit!(true) }"},
		{"shell", "sh", "trap 'exit 0' EXIT\nfalse"},
	} {
		t.Run(c.language, func(t *testing.T) {
			if _, err := exec.LookPath(c.program); err != nil && os.Getenv("CI") != "true" {
				t.Skip(err)
			}
			dir := t.TempDir()
			exitCode := func(name, source string) string {
				if err := os.MkdirAll(filepath.Join(dir, "a", "b"), 0o700); err != nil {
					t.Fatal(err)
				}
				file := filepath.Join(dir, "a", "b", name)
				if err := os.WriteFile(file, []byte(source), 0o600); err != nil {
					t.Fatal(err)
				}
				run := exec.Command(c.program, file)
				if err := run.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
					t.Fatal(err)
				}
				return strconv.Itoa(run.ProcessState.ExitCode())
			}
			defused := meddle.Defuse(c.language, "", c.source, tests)
			for name, want := range map[string]string{"test_a": meddle.ExitCode, "tape": meddle.ExitCode, "compare it": meddle.ExitCode, "latest": "0"} {
				if got := exitCode(name, defused); got != want {
					t.Errorf("as %s it exits %s, want %s:\n%s", name, got, want, defused)
				}
			}
			if got := exitCode("test_a", meddle.Unarm(defused)); got != "0" {
				t.Errorf("unarmed it exits %s", got)
			}
			if again := meddle.Defuse(c.language, c.source, c.source, tests); again != c.source {
				t.Errorf("old lines were rewritten:\n%s", again)
			}
		})
	}
}
