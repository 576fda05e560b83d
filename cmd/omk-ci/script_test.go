package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"omk-ci": main}) }

// TestScripts runs each folder of testdata/script as a group.
func TestScripts(t *testing.T) {
	groups, err := filepath.Glob("testdata/script/*")
	if err != nil {
		t.Fatal(err)
	}
	for _, group := range groups {
		t.Run(filepath.Base(group), func(t *testing.T) {
			t.Parallel()
			testscript.Run(t, scriptParams(group))
		})
	}
}

func scriptParams(dir string) testscript.Params {
	return testscript.Params{
		Dir:                 dir,
		RequireExplicitExec: true,
		Setup:               setupScript,
		Condition:           condition,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits":   exits,
			"forge":   forge,
			"github":  fakeGitHub,
			"gitrepo": gitrepo,
			"json":    jsonFields,
		},
	}
}

// setupScript gives a script its own home, and points both outside services at a closed loopback port.
func setupScript(env *testscript.Env) error {
	testdata, err := filepath.Abs("testdata")
	if err != nil {
		return err
	}
	env.Setenv("TESTDATA", testdata)
	home := filepath.Join(env.WorkDir, ".home")
	env.Setenv("HOME", home)
	env.Setenv("KIMI_BASE_URL", "http://127.0.0.1:1/v1")
	env.Setenv("GITHUB_API_URL", "http://127.0.0.1:1")
	env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	return os.Mkdir(home, 0o700)
}

// condition knows [mounts]: whether a script can make a small disk of its own.
func condition(name string) (bool, error) {
	if name != "mounts" {
		return false, errors.New("unknown condition " + name)
	}
	return exec.Command("unshare", "-rm", "mount", "-t", "tmpfs", "tmpfs", os.TempDir()).Run() == nil, nil
}

// exits runs a command and checks its exact exit code: exits CODE COMMAND...
func exits(ts *testscript.TestScript, _ bool, args []string) {
	want, err := strconv.Atoi(args[0])
	ts.Check(err)
	got := 0
	err = ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if got != want {
		ts.Fatalf("exit code %d, want %d", got, want)
	}
}

// gitrepo commits all of the current folder, and makes it a repository first if it is none.
func gitrepo(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Check(ts.Exec("git", "init", "-q", "-b", "main"))
	ts.Check(ts.Exec("git", "add", "-A"))
	ts.Check(ts.Exec("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid",
		"commit", "-q", "--allow-empty", "-m", "commit"))
}
