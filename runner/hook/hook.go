// Package hook brings modes and workflows to interactive Kimi: it answers Kimi's hook events, keeps
// the workflows' state under .omk/, and installs itself in the user's Kimi home.
//
// A hook starts no process and never refuses a prompt. Whatever goes wrong costs a line on stderr.
package hook

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"omk-ci/evidence/plain"
)

// The events that the hook answers.
const (
	sessionStart = "SessionStart"
	promptSubmit = "UserPromptSubmit"
	stop         = "Stop"
)

// event is what Kimi writes to a hook's stdin.
type event struct {
	Name           string `json:"hook_event_name"`
	Session        string `json:"session_id"`
	Dir            string `json:"cwd"`
	Agent          string `json:"agent_id"`
	Model          string `json:"model"`
	Profile        string `json:"profile"`
	Prompt         typed  `json:"prompt"`
	Response       string `json:"response_text"`
	StopHookActive bool   `json:"stop_hook_active"`
}

// reply is the answer to an event. Kimi shows Message to the user, and Context only to the model.
type reply struct {
	Event     string   `json:"hookEventName"`
	Skill     string   `json:"skill,omitempty"`
	Activated bool     `json:"activated,omitempty"`
	Modes     []string `json:"modes,omitempty"`
	Message   string   `json:"message,omitempty"`
	Context   string   `json:"additionalContext,omitempty"`
	Decision  string   `json:"permissionDecision,omitempty"`
	Reason    string   `json:"permissionDecisionReason,omitempty"`
}

func (r *reply) tell(message, context string) {
	r.Message = strings.TrimSpace(r.Message + "\n" + message)
	r.Context = strings.TrimSpace(r.Context + "\n\n" + context)
}

// Handler answers one event.
type Handler struct {
	NoModes bool // answer only for the workflows
}

// Serve reads an event and writes one JSON object, whatever happens.
func (h Handler) Serve(stdin io.Reader, stdout, stderr io.Writer) {
	answer, err := h.answer(stdin)
	encoder := json.NewEncoder(stdout)
	encoder.SetEscapeHTML(false)
	err = errors.Join(err, encoder.Encode(struct {
		Reply reply `json:"hookSpecificOutput,omitzero"`
	}{answer}))
	if err != nil {
		fmt.Fprintln(stderr, "omk-ci hook:", plain.Line(err.Error(), 1000))
	}
}

func (h Handler) answer(stdin io.Reader) (answer reply, err error) {
	// A panic exits 2, which Kimi takes for a refusal of the prompt.
	defer func() {
		if cause := recover(); cause != nil {
			answer, err = reply{}, fmt.Errorf("internal error: %v", cause)
		}
	}()
	const maxEvent = 64 << 20
	var e event
	if err := json.NewDecoder(io.LimitReader(stdin, maxEvent)).Decode(&e); err != nil {
		return answer, fmt.Errorf("stdin is not a hook event in JSON: %w", err)
	}
	answer.Event = e.Name
	respond, known := map[string]func(*Project, event, *reply) error{
		sessionStart: h.startSession, promptSubmit: h.submitPrompt, stop: holdStop,
	}[e.Name]
	if !known {
		return answer, fmt.Errorf("nothing to do for the event %q", e.Name)
	}
	if e.Agent != "" && e.Agent != "main" { // a model wrote a sub-agent's prompt
		return answer, nil
	}
	project, err := OpenProject(e.Dir)
	if err != nil {
		return answer, err
	}
	defer project.Close()
	err = respond(project, e, &answer)
	return answer, err
}

func (h Handler) startSession(p *Project, e event, r *reply) error {
	err := resumeWorkflow(p, r)
	if h.NoModes {
		return err
	}
	return errors.Join(err, p.rememberAgent(e))
}

func (h Handler) submitPrompt(p *Project, e event, r *reply) error {
	var err error
	if !h.NoModes {
		err = addModes(p, e, r)
	}
	return errors.Join(err, startWorkflow(p, e, r))
}
