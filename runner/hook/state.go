package hook

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"omk-ci/runner/prompt/mode"
)

const (
	activeFile = stateDir + "/skill-active.json"
	// unverifiedFile exists from ralph's start to its end, whatever a model writes in the state files.
	unverifiedFile = stateDir + "/ralph.unverified"
)

func skillFile(skill string) string { return stateDir + "/" + skill + "-state.json" }

// The phases that the hook sets. Skills set those in between.
const (
	phaseStarting   = "starting"
	phaseCompleting = "completing"
	phaseComplete   = "complete"
	phaseCancelled  = "cancelled"
	phaseFailed     = "failed"
)

// state is the newest workflow of a project, in oh-my-kimi's form.
type state struct {
	Skill       string `json:"skill"`
	Active      bool   `json:"active"`
	Phase       string `json:"phase"`
	Iteration   int    `json:"iteration,omitempty"` // how many stops were refused
	Session     string `json:"session_id,omitempty"`
	ActivatedAt string `json:"activated_at"`
	UpdatedAt   string `json:"updated_at,omitempty"`
	CompletedAt string `json:"completed_at,omitempty"`
	CancelledAt string `json:"cancelled_at,omitempty"`
	Reason      string `json:"reason,omitempty"`
}

func now() string { return time.Now().UTC().Format("2006-01-02T15:04:05.000Z") }

// loadState returns the zero state where no workflow has run, and with an error.
func (p *Project) loadState() (state, error) {
	var s state
	if err := p.read(activeFile, &s); err != nil {
		return state{}, err
	}
	if s.Skill == mode.Ralph && s.Phase != phaseCancelled && p.has(unverifiedFile) {
		s.Active = true
	}
	if !s.Active {
		return s, nil
	}
	if s.Skill == mode.Cancel || !slices.Contains(mode.WorkflowNames(), s.Skill) {
		return state{}, fmt.Errorf("%s is damaged; delete it: there is no workflow %q", activeFile, s.Skill)
	}
	// A skill reports its progress in its own file. A slip of the model's there must not end the workflow.
	var progress state
	if p.read(skillFile(s.Skill), &progress) == nil && progress.Phase != "" && s.Phase != phaseComplete {
		s.Phase = progress.Phase
	}
	return s, nil
}

// finished reports whether the skill has reached its last phase. Ralph's word for that does not count.
func (s state) finished() bool {
	return s.Skill != mode.Ralph && slices.Contains([]string{phaseComplete, "completed", "approved"}, s.Phase)
}

func (s *state) end(phase, reason string) {
	s.Active, s.Phase, s.Reason = false, phase, reason
	if phase == phaseCancelled {
		s.CancelledAt = now()
	} else if phase != phaseFailed {
		s.CompletedAt = now()
	}
}

func (p *Project) saveState(s state) error {
	s.UpdatedAt = now()
	var err error
	if s.Skill == mode.Ralph && s.Active {
		err = p.root.WriteFile(unverifiedFile, nil, 0o644)
	} else if err = p.root.Remove(unverifiedFile); errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return errors.Join(err, p.write(skillFile(s.Skill), s), p.write(activeFile, s))
}

// changeActive lets change alter the active workflow, under the lock, and saves what it altered.
// With none active it writes nothing at all.
func (p *Project) changeActive(change func(*state)) error {
	if s, err := p.loadState(); !s.Active {
		return err
	}
	return p.locked(func() error {
		s, err := p.loadState()
		if !s.Active {
			return err
		}
		before := s
		if change(&s); s == before {
			return nil
		}
		return p.saveState(s)
	})
}
