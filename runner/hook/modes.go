package hook

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"omk-ci/runner/prompt/fence"
	"omk-ci/runner/prompt/mode"
)

// addModes adds the modes that the prompt triggers. To a /mythic that triggers none, it lists them.
func addModes(p *Project, e event, r *reply) error {
	catalog, configErr := p.Modes()
	who, agentErr := p.agentOf(e)
	var found []mode.Mode
	if !isForeign(who) {
		found = catalog.Detect(e.Prompt.text, who)
	}
	var titles []string
	for _, m := range found {
		r.Modes, titles = append(r.Modes, m.Name), append(titles, m.Title())
	}
	if len(found) > 0 {
		r.tell("OMK: modes activated: "+strings.Join(titles, ", "), mode.Join(found))
	} else if mode.SlashCommand(e.Prompt.text) == mode.ListCommand {
		r.tell("OMK: no mode was triggered. The modes are:\n"+fence.Wrap("text", mode.Table(catalog.Modes())), e.Prompt.missing(mode.ListCommand))
		if configErr != nil {
			r.tell(fence.Wrap("text", configErr.Error()), "")
		}
	}
	return errors.Join(configErr, agentErr)
}

// isForeign reports whether the agent is one of the host's own, which bring their own way of working.
func isForeign(who mode.Agent) bool {
	profile := strings.ToLower(who.Role)
	return profile == "plan" || strings.Contains(profile, "builder")
}

// sessionsFile remembers what only SessionStart tells: a session's model and agent.
const sessionsFile = stateDir + "/sessions.json"

type session struct {
	ID string `json:"session_id"`
	mode.Agent
}

// rememberAgent writes only where that changes an answer, so that an ordinary session leaves no file.
func (p *Project) rememberAgent(e event) error {
	const mostSessions = 64
	who := mode.Agent{Role: e.Profile, Model: e.Model}
	if who.Variant() == mode.DefaultVariant && !isForeign(who) && !p.has(sessionsFile) {
		return nil
	}
	return p.locked(func() error {
		var sessions []session
		damage := p.read(sessionsFile, &sessions)
		sessions = slices.Insert(sessions[:min(len(sessions), mostSessions-1)], 0, session{ID: e.Session, Agent: who})
		return errors.Join(damage, p.write(sessionsFile, sessions))
	})
}

func (p *Project) agentOf(e event) (mode.Agent, error) {
	var sessions []session
	err := p.read(sessionsFile, &sessions)
	var known session
	if i := slices.IndexFunc(sessions, func(s session) bool { return s.ID == e.Session }); i >= 0 {
		known = sessions[i]
	}
	return mode.Agent{Role: cmp.Or(e.Profile, known.Role), Model: cmp.Or(e.Model, known.Model)}, err
}
