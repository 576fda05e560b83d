package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"omk-ci/evidence/record"
)

func requireKimi(t *testing.T) {
	t.Helper()
	if _, err := exec.LookPath("kimi"); err != nil && os.Getenv("CI") != "true" {
		t.Skip("Kimi is not installed: run make tools")
	}
	t.Parallel()
}

// serveModel points the checkout at a provider that answers from the request's text.
func (c *checkout) serveModel(answer func(w http.ResponseWriter, request string)) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		request, _ := io.ReadAll(r.Body) // a cut request matches nothing
		w.Header().Set("Content-Type", "text/event-stream")
		answer(w, string(request))
	}))
	c.t.Cleanup(server.Close)
	c.env = append(c.env, "KIMI_BASE_URL="+server.URL, "KIMI_API_KEY=sk-dummy-key")
}

// reply sends a message that costs 100 tokens in, 40 of them cached, and 7 out.
func reply(w io.Writer, delta, finish string) {
	fmt.Fprintf(w, `data: {"choices":[{"index":0,"delta":%s,"finish_reason":%q}]}`+"\n\n", delta, finish)
	fmt.Fprint(w, `data: {"choices":[],"usage":{"prompt_tokens":100,"completion_tokens":7,"cached_tokens":40}}`+"\n\ndata: [DONE]\n\n")
}

func replyText(w io.Writer, text string) {
	reply(w, fmt.Sprintf(`{"role":"assistant","content":%q}`, text), "stop")
}

func replyTool(w io.Writer, tool string, arguments map[string]string) {
	encoded, _ := json.Marshal(arguments) // strings always encode
	reply(w, fmt.Sprintf(`{"role":"assistant","tool_calls":[{"index":0,"id":"c1","type":"function","function":{"name":%q,"arguments":%q}}]}`,
		tool, encoded), "tool_calls")
}

func TestKimiMendsARealPackageAndReplaysWithNoEndpoint(t *testing.T) {
	requireKimi(t)
	goEnv := strings.Split((&checkout{t: t}).output("go", "env", "GOROOT", "GOCACHE"), "\n")
	bugs := []struct{ task, pkg, right, wrong, needs string }{
		{"heap", "heap", "j2 < n && h.Less(j2, j1)", "j2 < n && h.Less(j1, j2)", ""},
		{"list", "list", "l.len--", "l.len -= 2", ""},
		{"ring", "ring", "return r.Link(r.Move(n + 1))", "return r.Link(r.Move(n + 2))", "heap, list"},
	}
	files := map[string]string{"go.mod": "module container.test\n\ngo 1.24\n", "omk.yaml": "tasks:\n"}
	for _, bug := range bugs {
		for _, name := range []string{bug.pkg + ".go", bug.pkg + "_test.go"} {
			source, err := os.ReadFile(filepath.Join(goEnv[0], "src/container", bug.pkg, name))
			if err != nil {
				t.Fatal(err)
			}
			files[bug.pkg+"/"+name] = strings.Replace(string(source), bug.right, bug.wrong, 1)
		}
		files["omk.yaml"] += fmt.Sprintf("  - {id: %s, prompt: ulw mend-%[1]s, needs: [%s], gates: [{type: tests-pass, command: go test -timeout 3s ./%s}]}\n",
			bug.task, bug.needs, bug.pkg)
	}
	c := newCheckout(t, files)
	c.env = append(c.env, "GOCACHE="+goEnv[1])
	var replies atomic.Int64
	c.serveModel(func(w http.ResponseWriter, request string) {
		replies.Add(1)
		if !strings.Contains(strings.ToLower(request), "ultrawork") {
			t.Error("the mode's text is not in the request")
		}
		for _, bug := range bugs {
			if strings.Contains(request, "mend-"+bug.task) && !strings.Contains(request, `"tool_call_id"`) {
				replyTool(w, "Edit", map[string]string{"path": bug.pkg + "/" + bug.pkg + ".go", "old_string": bug.wrong, "new_string": bug.right})
				return
			}
		}
		replyText(w, "Mended.")
	})
	state := c.omk(0, "run")
	if want := (record.Usage{Input: 600, Cached: 240, Output: 42}); state.Usage != want || replies.Load() != 6 {
		t.Errorf("usage is %+v after %d replies, want %+v after 6", state.Usage, replies.Load(), want)
	}
	for _, task := range state.Tasks {
		if gate := task.Gates[0]; !gate.RedBefore || gate.Tests.Passed == 0 {
			t.Errorf("task %s did not turn its tests from red to green: %+v", task.ID, gate)
		}
	}
	c.env = append(c.env, "KIMI_BASE_URL=http://127.0.0.1:1/v1", "KIMI_API_KEY=")
	if out := c.output("omk-ci", "replay", "--agents", state.Archive); !strings.Contains(out, "Kimi attempts run again: 3") {
		t.Errorf("replay --agents printed:\n%s", out)
	}
}

func TestKimiEndingsHaveTheirClasses(t *testing.T) {
	requireKimi(t)
	refuse := func(status int, kind string) func(http.ResponseWriter, string) {
		return func(w http.ResponseWriter, _ string) {
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(status)
			fmt.Fprintf(w, `{"error":{"type":%q,"message":"refused"}}`, kind)
		}
	}
	for class, answer := range map[record.Class]func(http.ResponseWriter, string){
		record.ClassAuth:     refuse(http.StatusUnauthorized, "invalid_authentication_error"),
		record.ClassQuota:    refuse(http.StatusTooManyRequests, "exceeded_current_quota_error"),
		record.ClassProvider: refuse(http.StatusInternalServerError, "server_error"),
		record.ClassNoChange: func(w http.ResponseWriter, _ string) { replyText(w, "Done!") },
		record.ClassBudget: func(w http.ResponseWriter, request string) {
			replyTool(w, "Write", map[string]string{"path": "a", "content": fmt.Sprint(len(request))})
		},
	} {
		t.Run(string(class), func(t *testing.T) {
			t.Parallel()
			c := newCheckout(t, map[string]string{
				"omk.yaml": "budget: {tokens: 200}\ntasks: [{id: a, prompt: p, retries: 0, gates: [{type: file-exists, path: a}]}]",
			})
			c.serveModel(answer)
			if state := c.omk(int(verdictCode(class.Verdict())), "run"); state.Class != class {
				t.Errorf("class is %s: %s", state.Class, state.Cause)
			}
		})
	}
}

func TestKimiTakesASentenceThroughABadPlanAVetoAndARepair(t *testing.T) {
	requireKimi(t)
	c := newCheckout(t, map[string]string{"code": "broken\n", "model.yaml": `
conversations:
  - {role: planner, attempt: 1, replies: [{text: "~~~yaml\ntasks: [{id: fix, prompt: p, needs: [nothing]}]\n~~~"}]}
  - {role: planner, replies: [{text: "~~~yaml\ntasks: [{id: fix, prompt: Fix the code.}]\n~~~"}]}
  - {task: fix, replies: [{tools: [{Write: {path: code, content: fixed}}]}, {text: Fixed.}]}
  - {role: reviewer, attempt: 1, replies: [{text: '{"approve": false, "findings": ["say why"]}'}]}
  - {task: omk-repair-1, replies: [{tools: [{Write: {path: why, content: because}}]}, {text: Said.}]}
  - {role: reviewer, replies: [{text: '{"approve": true, "findings": []}'}]}
`})
	state := c.omk(0, "run", "--goal", "Fix the code", "--gate", "grep fixed code", "--model-script", "model.yaml")
	if changed := c.output("git", "diff", "--name-only", "main", state.Branch); changed != "code\nwhy" || !state.Scripted {
		t.Errorf("the result changes %q, and scripted is %v", changed, state.Scripted)
	}
}
