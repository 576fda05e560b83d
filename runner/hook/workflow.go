package hook

import (
	"fmt"
	"strings"

	"omk-ci/evidence/plain"
	"omk-ci/runner/prompt/mode"
)

const (
	verifyCommand = "omk-ci verify --dirty --base HEAD"
	// maxRefusals is how often a workflow may keep the model from stopping.
	maxRefusals = 10
)

// startWorkflow starts the first workflow that the prompt names, or cancels the active one.
func startWorkflow(p *Project, e event, r *reply) error {
	named := mode.Workflows(e.Prompt.text)
	if len(named) == 0 {
		return nil
	}
	skill := named[0]
	if skill == mode.Cancel {
		return cancelWorkflow(p, r)
	}
	var damage error
	err := p.locked(func() error {
		var previous state
		if previous, damage = p.loadState(); previous.Active && previous.Skill != skill {
			previous.giveWayTo(skill)
			if err := p.saveState(previous); err != nil {
				return err
			}
		}
		if dir, writes := map[string]string{mode.DeepInterview: ".omk/context", mode.Ralplan: ".omk/plans"}[skill]; writes {
			if err := p.makeIgnored(dir); err != nil {
				return err
			}
		}
		return p.saveState(state{Skill: skill, Active: true, Phase: phaseStarting, Session: e.Session, ActivatedAt: now()})
	})
	if err != nil {
		return err
	}
	r.Skill, r.Activated = skill, true
	r.tell("OMK: "+skill+" workflow activated", "The project's .omk/ folder is in "+p.root.Name()+".\n"+e.Prompt.missing(skill))
	if damage != nil {
		return fmt.Errorf("replaced %s, which was damaged", activeFile)
	}
	return nil
}

func (s *state) giveWayTo(skill string) {
	if s.finished() {
		s.end(s.Phase, "")
	} else {
		s.end(phaseCancelled, "replaced by $"+skill)
	}
}

func cancelWorkflow(p *Project, r *reply) error {
	var cancelled string
	err := p.changeActive(func(s *state) {
		cancelled = s.Skill
		s.end(phaseCancelled, "cancelled by the user")
	})
	if err == nil && cancelled != "" {
		r.Skill = mode.Cancel
		r.tell("OMK: "+cancelled+" workflow cancelled", instructions(mode.Cancel))
	}
	return err
}

func resumeWorkflow(p *Project, r *reply) error {
	s, err := p.loadState()
	if !s.Active || s.finished() {
		r.Message = "OMK: no workflow is active"
		return err
	}
	r.Skill, r.Activated = s.Skill, true
	r.Message = fmt.Sprintf("OMK: %s workflow is active, in phase %s", s.Skill, plain.Line(s.Phase, 40))
	r.Context = fmt.Sprintf("%s. The user can go on with it by typing $%s, or end it with $cancel. "+
		"Its files are under %s/.omk/.", r.Message, s.Skill, p.root.Name())
	return nil
}

// holdStop keeps the model from stopping in the middle of this session's workflow.
func holdStop(p *Project, e event, r *reply) error {
	held := *r
	err := p.changeActive(func(s *state) {
		switch {
		case s.Session != "" && e.Session != "" && s.Session != e.Session:
		case s.finished():
			s.end(s.Phase, "")
		case e.StopHookActive:
		case s.Skill != mode.Ralph && strings.ContainsAny(e.Response, "?？"): // it waits for the user's answer
		case s.Iteration >= maxRefusals:
			s.end(phaseFailed, fmt.Sprintf("not finished after %d reminders", maxRefusals))
			held.Skill, held.Message = s.Skill, "OMK: "+s.Skill+" workflow ended: "+s.Reason
		default:
			s.Phase, s.Iteration = phaseCompleting, s.Iteration+1
			held.Skill, held.Message = s.Skill, s.reminder()
			held.Decision, held.Reason = "deny", mode.Directive+" "+s.reminder()
		}
	})
	if err == nil { // a refusal that could not be counted would have no bound
		*r = held
	}
	return err
}

func (s state) reminder() string {
	next := "Finish it, and set its last phase in " + skillFile(s.Skill) + ". If you need the user's answer, ask for it."
	if s.Skill == mode.Ralph {
		next = "Run `" + verifyCommand + "`, and fix what it reports until it passes. Only that pass completes the workflow."
	}
	return fmt.Sprintf("OMK: the %s workflow is not finished (reminder %d of %d). %s The user can end it with `$cancel`.",
		s.Skill, s.Iteration, maxRefusals, next)
}

// CompleteRalph ends the checkout's ralph workflow, if one is active. Only a passed verification calls it.
func CompleteRalph(top string) error {
	p, err := OpenProject(top)
	if err != nil {
		return err
	}
	defer p.Close()
	return p.changeActive(func(s *state) {
		if s.Skill == mode.Ralph {
			s.end(phaseComplete, "omk-ci verify passed")
		}
	})
}
