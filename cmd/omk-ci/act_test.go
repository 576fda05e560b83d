//go:build act

// These tests run the real action.yml and the example workflows under act. `make test-action` starts them.

package main

import (
	"encoding/json"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"omk-ci/reporters/github/githubtest"
)

// actSpec has a command for its worker, in the planner's and the reviewer's roles too.
const actSpec = `name: notes
gates: [{type: command-pass, command: sh check.sh}]
agent:
  command: |
    case $OMK_ROLE in
    planner) printf '\140\140\140yaml\ntasks: [{id: write, prompt: Write notes.}]\n\140\140\140\n' ;;
    reviewer) echo '{"approve": true, "findings": []}' ;;
    *) echo "good $OMK_RUN_ID" > notes.txt ;;
    esac
`

// stage is a repository, the stand-in for its GitHub, and a copy of the action.
type stage struct {
	*testing.T
	root, repo string
	server     *githubtest.Server
}

func newStage(t *testing.T) stage {
	addresses, err := net.InterfaceAddrs()
	if err != nil || slices.ContainsFunc(addresses, func(a net.Addr) bool { return !a.(*net.IPNet).IP.IsLoopback() }) {
		t.Fatalf("act must run where there is only loopback (%v, %v): use `make test-action`", addresses, err)
	}
	root := t.TempDir()
	s := stage{T: t, root: root, repo: filepath.Join(root, "repo"), server: githubtest.Start(filepath.Join(root, "server"))}
	t.Cleanup(s.server.Close)
	s.write("omk.yaml", actSpec)
	s.write("check.sh", "grep good notes.txt\n")
	s.write("notes.txt", "good\n")
	s.sh(`mkdir ../action ../home
		cd "$1" && cp -R action.yml go.* scripts $(ls -d */ | grep -Ex '(batch|cmd|evidence|reporters|runner)/' | tr -d /) "$2/action"
		cd "$2/repo" && git init -q -b main && git add -A && git commit -qm base
		git clone -q --bare . ../server/acme/app.git && git remote add origin "$3/acme/app.git"`, s.project(""), root, s.server.URL)
	return s
}

func (s stage) project(name string) string {
	path, err := filepath.Abs(filepath.Join(projectTop, name))
	if err != nil {
		s.Fatal(err)
	}
	return path
}

func (s stage) write(name, text string) {
	path := filepath.Join(s.repo, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		s.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		s.Fatal(err)
	}
}

func (s stage) sh(script string, args ...string) string {
	s.Helper()
	cmd := exec.Command("sh", append([]string{"-ec", script, "sh"}, args...)...)
	cmd.Dir, cmd.Env = s.repo, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull,
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.invalid", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.invalid")
	out, err := cmd.CombinedOutput()
	if err != nil {
		s.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

// act runs a workflow, checks how its job ends, and returns its log.
func (s stage) act(green bool, workflow, event, payload, token string) string {
	s.Helper()
	s.write("../event.json", payload)
	var caches map[string]string
	if err := json.Unmarshal([]byte(s.sh("go env -json GOCACHE GOMODCACHE GOROOT")), &caches); err != nil {
		s.Fatal(err)
	}
	args := []string{
		event, "-W", s.project(workflow), "-e", "../event.json", "-P", "ubuntu-latest=-self-hosted", "--container-daemon-socket", "-",
		"--no-cache-server", "--cache-server-addr", "127.0.0.1", "--artifact-server-addr", "127.0.0.1", "--action-offline-mode",
		"-s", "GITHUB_TOKEN=" + token, "--local-repository", "OWNER/omk-ci@REF=" + filepath.Join(s.root, "action"),
	}
	for _, action := range []string{"cache@v4", "setup-go@v5", "upload-artifact@v5"} {
		name, _, _ := strings.Cut(action, "@")
		args = append(args, "--local-repository", "actions/"+action+"="+s.project("cmd/omk-ci/testdata/act/"+name))
	}
	for _, variable := range []string{
		"GITHUB_API_URL=" + s.server.API, "GITHUB_SERVER_URL=" + s.server.URL, "GITHUB_REPOSITORY=" + githubtest.Repository,
		"KIMI_BASE_URL=http://127.0.0.1:1/v1", "STORE=" + s.root,
		"GOPROXY=off", "GOCACHE=" + caches["GOCACHE"], "GOMODCACHE=" + caches["GOMODCACHE"],
	} {
		args = append(args, "--env", variable)
	}
	cmd := exec.Command("act", args...)
	cmd.Dir, cmd.Env = s.repo, []string{
		"PATH=" + caches["GOROOT"] + "/bin:" + os.Getenv("PATH"), "HOME=" + filepath.Join(s.root, "home"), "ACT_DISABLE_VERSION_CHECK=1",
	}
	log, err := cmd.CombinedOutput()
	if s.Logf("%s", log); green != (err == nil) {
		s.Fatalf("%s ended with %v", workflow, err)
	}
	return string(log)
}

// verify checks out the trial merge of a pull request that the script makes, and runs the example on it.
func (s stage) verify(green bool, change, from, label, token string) string {
	s.Helper()
	head := s.sh(`git checkout -q --detach main; ` + change + `; git commit -qam change; git rev-parse HEAD
		head=$(git rev-parse HEAD); git checkout -q --detach main; git merge -q --no-ff -m merge $head`)
	return s.act(green, "examples/workflows/verify.yml", "pull_request", `{"number": 7, "label": {"name": "`+label+`"},
		"pull_request": {"number": 7, "head": {"sha": "`+head+`", "repo": {"full_name": "`+from+`"}}}}`, token)
}

func (s stage) require(text string, parts ...string) {
	s.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			s.Fatalf("%q is missing from:\n%s", part, text)
		}
	}
}

func (s stage) onlyComment() string {
	s.Helper()
	comments := s.server.Comments()
	if len(comments) != 1 {
		s.Fatalf("comments: %+v", comments)
	}
	return comments[0].Body
}

// The runs share a stage, so that all but the first restore omk-ci from the cache.
func TestExamplesUnderAct(t *testing.T) {
	s := newStage(t)

	t.Log("A red run fails the job, after it has uploaded and commented.")
	log := s.verify(false, "echo bad > notes.txt", "acme/app", "", githubtest.Token)
	s.require(log, "::error title=omk-ci", "exit status 1")
	s.require(s.onlyComment(), "FAIL", "trial merge", "/artifacts/omk-ci-")
	s.require(s.sh("ls ../artifacts/*"), "junit.xml", "report.html", "run.tar.zst")
	archive := s.sh("ls " + s.root + "/artifacts/*/run.tar.zst")

	t.Log("A green run edits that comment.")
	s.verify(true, "echo better >> notes.txt", "acme/app", "", githubtest.Token)
	s.require(s.onlyComment(), "PASS")

	t.Log("A protected file may change only with the label.")
	s.verify(false, "echo true > check.sh", "acme/app", "other", githubtest.Token)
	s.require(s.onlyComment(), "FAIL", "protected")
	log = s.verify(true, "echo true > check.sh", "other/app", "omk-may-change", githubtest.ReadOnlyToken)
	s.require(log, "fork or Dependabot is read-only")

	t.Log("A comment that cannot be posted leaves a green run green.")
	s.require(s.verify(true, "echo better >> notes.txt", "acme/app", "", "expired-token"), "could not comment")

	t.Log("The red run's archive replays with no checkout.")
	log = s.act(false, "cmd/omk-ci/testdata/act/replay.yml", "workflow_dispatch", `{"inputs": {"archive": "`+archive+`"}}`, githubtest.Token)
	s.require(log, "verdict fail, reproduced true")

	t.Log("Two shards stay green and quiet, and their merge fails the job and comments.")
	s.write("suite.yaml", "trials: 2\ncases: [{spec: case.yaml}]")
	s.write("case.yaml", "agent: {command: touch $OMK_TRIAL}\ntasks: [{id: a, prompt: p, retries: 0, gates: [{type: command-pass, command: test -e 1}]}]")
	s.require(s.act(false, "cmd/omk-ci/testdata/act/batch.yml", "workflow_dispatch", `{}`, githubtest.Token), "shard undecided, merge fail")
	s.require(s.sh("rm suite.yaml case.yaml; ls ../artifacts"), "omk-ci-batch-suite-shard-2-of-2")
	s.require(s.server.Comments()[1].Body, "1 of 2 trials passed")

	t.Log("A goal and a labelled issue each become a pull request.")
	s.sh("git checkout -q main")
	s.act(true, "examples/workflows/goal.yml", "workflow_dispatch", `{"inputs": {"goal": "Keep \"$(notes)\""}}`, githubtest.Token)
	s.act(true, "examples/workflows/issue.yml", "issues", `{"label": {"name": "omk"}, "issue": {"number": 3, "title": "Add notes"}}`, githubtest.Token)
	pulls := s.server.Pulls()
	if len(pulls) != 2 || pulls[0].Title != `Keep "$(notes)"` || pulls[1].Title != "Add notes" || s.server.Comments()[2].Number != 3 {
		t.Fatalf("%+v\n%+v", pulls, s.server.Comments())
	}
	s.require(pulls[1].Body, "PASS", "Closes #3")
	s.require(s.sh("git -C ../server/acme/app.git show omk/pr/issue-3:notes.txt"), "good 2")
}

// actionlint reads only workflows. It checks the inputs of an action that one uses by its path, and
// the steps once they are those of a reusable workflow.
func TestExamplesAndActionUnderActionlint(t *testing.T) {
	s := newStage(t)
	var action struct {
		Inputs map[string]map[string]any
		Runs   struct{ Steps []any }
	}
	if err := yaml.Load([]byte(readProjectFile(t, "action.yml")), &action); err != nil {
		t.Fatal(err)
	}
	for _, input := range action.Inputs {
		input["type"] = "string"
	}
	type object = map[string]any
	steps, err := yaml.Dump(object{
		"on":   object{"workflow_call": object{"inputs": action.Inputs}},
		"jobs": object{"action": object{"runs-on": "ubuntu-latest", "steps": action.Runs.Steps}},
	})
	if err != nil {
		t.Fatal(err)
	}
	s.write(".github/workflows/steps.yml", string(steps))
	s.sh(`cp -R ../action action
		for example in $(grep -l '^jobs:' "$1"/*.yml); do
			sed 's|OWNER/omk-ci@REF|./action|' "$example" > ".github/workflows/${example##*/}"
		done
		actionlint`, s.project("examples/workflows"))
}
