package record

import "path/filepath"

// State is what --json prints and state.json holds.
type State struct {
	Format      int          `json:"format"`
	RunID       string       `json:"run_id"`
	Name        string       `json:"name"`
	Verdict     Verdict      `json:"verdict"`
	Class       Class        `json:"class,omitempty"`
	Cause       string       `json:"cause,omitempty"`
	Base        string       `json:"base"`
	Commit      string       `json:"commit"`
	Branch      string       `json:"branch"`
	Dir         string       `json:"dir"`
	Archive     string       `json:"archive"`
	Digest      string       `json:"digest"`
	Sandboxed   bool         `json:"sandboxed"`
	Scripted    bool         `json:"scripted"`
	Usage       Usage        `json:"usage"`
	Modes       []string     `json:"modes"`
	Notes       []string     `json:"notes,omitempty"`
	EditedTests []string     `json:"edited_tests,omitempty"`
	Tasks       []TaskState  `json:"tasks"`
	Gates       []GateResult `json:"gates"`
}

// TaskState is a task with the gates of its last attempt.
type TaskState struct {
	ID       string       `json:"id"`
	Status   Status       `json:"status"`
	Class    Class        `json:"class,omitempty"`
	Cause    string       `json:"cause,omitempty"`
	Done     bool         `json:"done,omitempty"`
	Ignored  bool         `json:"ignored,omitempty"`
	Attempts int          `json:"attempts"`
	Modes    []string     `json:"modes"`
	Gates    []GateResult `json:"gates"`
}

// State sums up the record of the run whose folder is dir. With no dir, it names no path.
func (r *Record) State(dir string) State {
	state := State{
		Format: Format, RunID: r.Run.ID, Name: r.Run.Name, Verdict: r.Verdict,
		Base: r.Run.Base, Commit: r.Commit, Branch: r.Branch, Dir: dir, Digest: r.Digest,
		Sandboxed: r.Run.Sandboxed, Scripted: r.Run.Scripted, Usage: r.Usage, Modes: modeNames(r.Run.Modes),
		Notes: r.Notes, EditedTests: r.EditedTests(), Tasks: []TaskState{}, Gates: []GateResult{},
	}
	if dir != "" && r.Ended() && r.Run.Archive != ArchiveNone {
		state.Archive = filepath.Join(dir, ArchiveFile)
	}
	if r.Failure != nil {
		state.Class, state.Cause = r.Failure.Class, r.Failure.Cause
	}
	if check := r.FinalCheck(); check != nil {
		state.Gates = append(state.Gates, check.Gates...)
	}
	for _, task := range r.Tasks {
		state.Tasks = append(state.Tasks, task.state())
	}
	return state
}

func (t *Task) state() TaskState {
	state := TaskState{
		ID: t.ID, Status: t.Status, Done: t.Done, Ignored: t.Ignored,
		Attempts: len(t.Attempts), Modes: modeNames(t.Modes), Gates: []GateResult{},
	}
	if t.Failure != nil {
		state.Class, state.Cause = t.Failure.Class, t.Failure.Cause
	}
	if attempt := t.LastAttempt(); attempt != nil {
		state.Gates = append(state.Gates, attempt.Gates...)
	}
	return state
}

func modeNames(modes []Mode) []string {
	names := make([]string, len(modes))
	for i, mode := range modes {
		names[i] = mode.Name
	}
	return names
}

// PlanState is what plan --json prints.
type PlanState struct {
	Tasks []PlannedTask `json:"tasks"`
}

// PlannedTask is a task that has not started.
type PlannedTask struct {
	ID    string   `json:"id"`
	Title string   `json:"title"`
	Role  string   `json:"role"`
	Needs []string `json:"needs"`
	Modes []string `json:"modes"`
	Done  bool     `json:"done"`
}

// PlanStateOf describes a graph.
func PlanStateOf(tasks []TaskInfo) PlanState {
	state := PlanState{Tasks: make([]PlannedTask, len(tasks))}
	for i, task := range tasks {
		state.Tasks[i] = PlannedTask{
			ID: task.ID, Title: task.Title, Role: task.Role, Needs: append([]string{}, task.Needs...),
			Modes: modeNames(task.Modes), Done: task.Done,
		}
	}
	return state
}
