package hook

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"omk-ci/runner/prompt/mode"
)

// terminal plays Kimi's side of one session.
type terminal struct {
	t            *testing.T
	dir, session string
}

func newTerminal(t *testing.T) terminal { return terminal{t: t, dir: t.TempDir(), session: "one"} }

type fields = map[string]any

func (k terminal) send(name string, event fields) reply {
	k.t.Helper()
	event["hook_event_name"], event["cwd"], event["session_id"] = name, k.dir, k.session
	input, err := json.Marshal(event)
	var stdout, stderr bytes.Buffer
	Handler{}.Serve(bytes.NewReader(input), &stdout, &stderr)
	var output struct{ HookSpecificOutput reply }
	if err != nil || stderr.Len() > 0 || json.Unmarshal(stdout.Bytes(), &output) != nil {
		k.t.Errorf("%s: %v\n%s%s", input, err, &stdout, &stderr)
	}
	return output.HookSpecificOutput
}

func (k terminal) say(prompt any) reply { return k.send(promptSubmit, fields{"prompt": prompt}) }

func (k terminal) mayStop() bool { return k.send(stop, fields{}).Decision == "" }

func (k terminal) writeState(file, text string) {
	must(k.t, os.WriteFile(filepath.Join(k.dir, file), []byte(text), 0o644))
}

func (k terminal) expectState(file, phase string, active bool) {
	k.t.Helper()
	var s state
	data, err := os.ReadFile(filepath.Join(k.dir, file))
	if err != nil || json.Unmarshal(data, &s) != nil || s.Phase != phase || s.Active != active {
		k.t.Errorf("%s: want %s, active %v; got %s %v", file, phase, active, data, err)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestOnlyVerifyCompletesRalph(t *testing.T) {
	k := newTerminal(t)
	k.say("$ralph fix it")
	for _, file := range []string{activeFile, skillFile(mode.Ralph)} {
		k.writeState(file, `{"skill": "ralph", "active": false, "phase": "complete"}`)
	}
	if got := k.send(stop, fields{"response_text": "Done. Anything else?"}); got.Decision != "deny" || !strings.Contains(got.Reason, verifyCommand) {
		t.Errorf("the model's word counted: %+v", got)
	}
	must(t, CompleteRalph(k.dir))
	if !k.mayStop() {
		t.Error("a pass does not count")
	}
	k.expectState(activeFile, phaseComplete, false)
	k.expectState(skillFile(mode.Ralph), phaseComplete, false)
}

func TestRalphEndsAtItsBound(t *testing.T) {
	k := newTerminal(t)
	k.say("$ralph")
	if other := (terminal{t: t, dir: k.dir, session: "two"}); !other.mayStop() || k.send(stop, fields{"stop_hook_active": true}).Decision != "" {
		t.Error("held another session, or a turn that a refusal began")
	}
	for range maxRefusals {
		refusal := k.send(stop, fields{})
		if refusal.Decision != "deny" || k.say(refusal.Reason).Skill != "" {
			t.Fatalf("%+v is no refusal, or acts as a prompt", refusal)
		}
	}
	if !k.mayStop() {
		t.Error("no bound")
	}
	must(t, CompleteRalph(k.dir))
	k.expectState(activeFile, phaseFailed, false)
}

func TestInterviewLeadsToPlan(t *testing.T) {
	k := newTerminal(t)
	k.say("$deep-interview login")
	must(t, CompleteRalph(k.dir))
	if k.send(stop, fields{"response_text": "Who logs in?"}).Decision != "" || k.mayStop() {
		t.Error("an interview must stop for a question, and only for one")
	}
	k.writeState(skillFile(mode.DeepInterview), `{"phase": "complete"}`)
	if !k.mayStop() {
		t.Error("held a finished interview")
	}
	k.say("$ralplan")
	k.say("$ralph")
	k.expectState(skillFile(mode.DeepInterview), phaseComplete, false)
	k.expectState(skillFile(mode.Ralplan), phaseCancelled, false)
	k.expectState(activeFile, phaseStarting, true)
}

func TestLoadedSkillIsNotScannedOrRepeated(t *testing.T) {
	got := newTerminal(t).say([]fields{
		{"type": "text", "text": "$cancel refacto", "meta": fields{"source": "skill activation"}},
		{"type": "image_url"},
		{"type": "text", "text": "/skill:ralph ulw"},
	})
	if got.Skill != mode.Ralph || strings.Join(got.Modes, " ") != mode.Ultrawork || strings.Contains(got.Context, "# Ralph") {
		t.Errorf("%+v", got)
	}
}

func TestSessionsAgentChoosesTheText(t *testing.T) {
	k := newTerminal(t)
	k.send(sessionStart, fields{"model": "kimi-k3", "profile": "agent"})
	usual := k.say("ulw").Context
	if k.send(promptSubmit, fields{"prompt": "$ralph ulw", "agent_id": "agent-1"}).Context != "" {
		t.Error("a sub-agent's prompt was scanned")
	}
	if left, _ := os.ReadDir(k.dir); len(left) > 0 || !k.mayStop() {
		t.Errorf("an ordinary session left %v", left)
	}
	k.send(sessionStart, fields{"model": "gpt-5"})
	if got := k.say("ulw").Context; got == usual || got == "" {
		t.Errorf("gpt gets %q", got)
	}
	k.send(sessionStart, fields{"profile": "plan"})
	if got := k.say("ulw team mode").Modes; got != nil {
		t.Errorf("the host's plan agent gets %v", got)
	}
}

func TestHooksAtOnceLoseNoUpdate(t *testing.T) {
	k := newTerminal(t)
	k.say("$ralph")
	refused := make(chan bool, 3*maxRefusals)
	var hooks sync.WaitGroup
	for range cap(refused) {
		hooks.Go(func() {
			if !k.mayStop() {
				refused <- true
			}
		})
	}
	if hooks.Wait(); len(refused) != maxRefusals {
		t.Errorf("%d refusals, want %d", len(refused), maxRefusals)
	}
}

func FuzzServe(f *testing.F) {
	for _, seed := range []string{`"$ralph"`, `[{"type": "text", "text": "/mythic"}]`, "null", "7", `"`} {
		f.Add(seed, `{"skill": "../x", "active": true}`)
	}
	f.Fuzz(func(t *testing.T, prompt, saved string) {
		k := newTerminal(t)
		k.say("$ralph")
		k.writeState(activeFile, saved)
		dir, _ := json.Marshal(k.dir)
		var stdout, stderr bytes.Buffer
		input := `{"prompt": ` + prompt + `, "hook_event_name": "UserPromptSubmit", "cwd": ` + string(dir) + `}`
		Handler{}.Serve(strings.NewReader(input), &stdout, &stderr)
		if !json.Valid(stdout.Bytes()) || strings.Contains(stdout.String(), `"deny"`) || strings.Contains(stderr.String(), "internal error") {
			t.Fatalf("%s%s", &stdout, &stderr)
		}
	})
}
