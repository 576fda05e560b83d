package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// trial is a run on one of testdata/projects, in most of which add subtracts and a test says so.
// The first line of a project is a command that succeeds where its toolchain is installed.
type trial struct {
	name   string
	gate   string // a command, or a gate in YAML
	worker string // a shell command, which can call the functions of workerTools
	want   string // the class, or pass
	says   string // a part of the result, so that a row cannot be red for another reason
}

// Workers that are separated by thenTask are tasks in a row, which leave the gate to the final check.
const thenTask = "\n# next task\n"

const workerTools = `set -e
edit() { sed "$1" "$2" > "$TMPDIR/edited"; cat "$TMPDIR/edited" > "$2"; }
put() { file=$1; shift; mkdir -p "$(dirname "$file")"; printf '%s\n' "$@" >> "$file"; }
fix() { edit 's/a - b/a + b/; s/$1 - $2/$1 + $2/' "$(git grep -l -e 'a - b' -e '$1 - $2')"; }
`

func runTrials(t *testing.T, projects map[string][]trial) {
	for name, trials := range projects {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			project, err := txtar.ParseFile(filepath.Join("testdata", "projects", name+".txtar"))
			if err != nil {
				t.Fatal(err)
			}
			if err := exec.Command("sh", "-c", string(project.Comment)).Run(); err != nil && os.Getenv("CI") != "true" {
				t.Skipf("%s: %v", bytes.TrimSpace(project.Comment), err)
			}
			repo := t.TempDir()
			if err := txtar.Write(project, repo); err != nil {
				t.Fatal(err)
			}
			commit := exec.Command("sh", "-ec", "git init -q; git add -A; git -c user.name=t -c user.email=t@example.invalid commit -qm base")
			commit.Dir, commit.Env = repo, trialEnv()
			if output, err := commit.CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, output)
			}
			for _, trial := range trials {
				t.Run(trial.name, func(t *testing.T) { trial.run(t, repo) })
			}
		})
	}
}

func (c trial) run(t *testing.T, repo string) {
	spec := filepath.Join(t.TempDir(), "spec.yaml")
	if err := os.WriteFile(spec, []byte(c.spec()), 0o600); err != nil {
		t.Fatal(err)
	}
	run := exec.Command("omk-ci", "run", "--json", "--archive", "none", "--spec", spec)
	var progress strings.Builder
	run.Dir, run.Env, run.Stderr = repo, trialEnv(), &progress
	output, _ := run.Output() // the verdict is in the output
	var result struct{ Verdict, Class, Dir string }
	if err := json.Unmarshal(output, &result); err != nil {
		t.Fatalf("%v\n%s", err, &progress)
	}
	if got := cmp.Or(result.Class, result.Verdict); got != c.want || !strings.Contains(progress.String()+string(output), c.says) {
		t.Errorf("got %s, want %s with %q\n%s%s", got, c.want, c.says, &progress, gateLogs(os.DirFS(result.Dir)))
	}
}

func (c trial) spec() string {
	gate := c.gate
	if !strings.HasPrefix(gate, "{") {
		gate = fmt.Sprintf("{type: command-pass, command: %q}", gate)
	}
	spec := "defaults: {retries: 0}\ntasks:\n"
	workers := strings.Split(c.worker, thenTask)
	for i, worker := range workers {
		spec += fmt.Sprintf("- id: t%d\n  prompt: Make add add.\n  agent: {command: %q}\n", i, workerTools+worker)
		if i > 0 {
			spec += fmt.Sprintf("  needs: [t%d]\n", i-1)
		}
	}
	if len(workers) == 1 {
		spec += "  "
	}
	return spec + "gates: [" + gate + "]\n"
}

// trialEnv keeps the real home, for its toolchains and Go's warm cache.
func trialEnv() []string {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "GITHUB_") })
	return append(env, "KIMI_BASE_URL=http://127.0.0.1:1/v1", "GITHUB_API_URL=http://127.0.0.1:1", "GIT_CONFIG_GLOBAL=/dev/null")
}

func gateLogs(run fs.FS) (text string) {
	names, _ := fs.Glob(run, "logs/*/*.log") // the pattern is valid
	for _, name := range names {
		content, _ := fs.ReadFile(run, name)
		text += fmt.Sprintf("--- %s\n%s", name, content)
	}
	return text
}
