package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// TestInstalledHookReachesKimisRequest runs the real Kimi, with the hooks of `setup`, against a stand-in for the model.
func TestInstalledHookReachesKimisRequest(t *testing.T) {
	if _, err := exec.LookPath("kimi"); err != nil && os.Getenv("CI") != "true" {
		t.Skip("kimi is not on PATH")
	}
	t.Parallel()
	requests := make(chan string, 16)
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		requests <- string(body)
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprint(w, `data: {"choices":[{"index":0,"delta":{"content":"Done."},"finish_reason":"stop"}]}`+"\n\ndata: [DONE]\n\n")
	}))
	defer model.Close()

	home, project := t.TempDir(), t.TempDir()
	run := func(program string, args ...string) {
		command := exec.CommandContext(t.Context(), program, args...)
		command.Dir = project
		command.Env = []string{
			"PATH=" + os.Getenv("PATH"), "HOME=" + home, "KIMI_CODE_CACHE_DIR=" + filepath.Join(home, "cache"),
			"KIMI_DISABLE_TELEMETRY=1", "KIMI_CODE_NO_AUTO_UPDATE=1", "KIMI_CODE_MODEL_CATALOG_REFRESH_ON_START=0",
			"KIMI_BASE_URL=" + model.URL, "GITHUB_API_URL=http://127.0.0.1:1",
			"KIMI_MODEL_NAME=kimi-k3", "KIMI_MODEL_API_KEY=test", "KIMI_MODEL_BASE_URL=" + model.URL,
		}
		if output, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", program, err, output)
		}
	}
	run("omk-ci", "setup")
	for _, turn := range []struct {
		prompt    string
		triggered bool
	}{{"What is this?\n```\n$ralph ulw\n```", false}, {"$ralph fix it, ulw", true}} {
		run("kimi", "-p", turn.prompt)
		request := <-requests
		for text, want := range map[string]bool{
			"### Ultrawork mode": turn.triggered, "omk-ci verify --dirty --base HEAD": turn.triggered,
			"Weigh designs and get a written plan": true, "hookSpecificOutput": false,
		} {
			if strings.Contains(request, text) != want {
				t.Errorf("prompt %q: is %q in the request? want %v", turn.prompt, text, want)
			}
		}
	}
}

// BenchmarkHookProcess times the released program from start to exit.
func BenchmarkHookProcess(b *testing.B) {
	program := filepath.Join(b.TempDir(), "omk-ci")
	build := exec.Command("go", "build", "-o", program, ".")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, output)
	}
	for name, prompt := range map[string]string{"plain": "fix the bug", "mode": "ulw fix the bug", "workflow": "$ralph ulw fix the bug"} {
		b.Run(name, func(b *testing.B) {
			event := fmt.Sprintf(`{"hook_event_name": "UserPromptSubmit", "prompt": %q, "cwd": %q}`, prompt, b.TempDir())
			var cpu time.Duration // unlike the clock, it tells the cost on a busy machine too
			for b.Loop() {
				hook := exec.Command(program, "hook")
				hook.Stdin = strings.NewReader(event)
				if output, err := hook.Output(); err != nil || !strings.Contains(string(output), "UserPromptSubmit") {
					b.Fatalf("%v\n%s", err, output)
				}
				cpu += hook.ProcessState.UserTime() + hook.ProcessState.SystemTime()
			}
			b.ReportMetric(cpu.Seconds()*1000/float64(b.N), "cpu-ms/op")
		})
	}
}
