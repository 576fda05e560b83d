package record

import (
	"slices"
	"strings"
	"time"
)

// HelperPrefix starts the id of a worker that omk-ci adds itself: a planner, critic, reviewer or repair.
const HelperPrefix = "omk-"

// Record is a run as its events tell it so far.
type Record struct {
	Run     RunInfo   `json:"run"`
	Started time.Time `json:"started"`
	Updated time.Time `json:"updated"` // the time of the last event
	Digest  string    `json:"digest"`  // the head of the hash chain

	Verdict Verdict  `json:"verdict"`
	Failure *Failure `json:"failure,omitempty"` // the first cause of a red run
	Commit  string   `json:"commit,omitempty"`
	Branch  string   `json:"branch,omitempty"`
	Usage   Usage    `json:"usage"`
	Notes   []string `json:"notes,omitempty"` // what a reader must know beside the verdict

	Tasks    []*Task   `json:"tasks"`
	Helpers  []*Task   `json:"helpers,omitempty"`
	Checks   []*Check  `json:"checks,omitempty"` // the rounds of the final check; the last one decides
	Merges   []Landing `json:"merges,omitempty"`
	Files    []File    `json:"files,omitempty"`
	BasePack *File     `json:"base_pack,omitempty"`

	events int
	byID   map[string]*Task
}

// Task is one node of the graph, or a helper.
type Task struct {
	TaskInfo
	Status   Status     `json:"status"`
	Failure  *Failure   `json:"failure,omitempty"`
	Ignored  bool       `json:"ignored,omitempty"` // left out of the verdict: a failed optional task or its dependent
	Usage    Usage      `json:"usage"`
	Attempts []*Attempt `json:"attempts"`
}

// Judgement is what the gates made of one tree.
type Judgement struct {
	Started     time.Time    `json:"started"`
	Ended       time.Time    `json:"ended,omitzero"` // zero while it runs, and after a kill
	Gates       []GateResult `json:"gates"`
	EditedTests []string     `json:"edited_tests,omitempty"`
	Failure     *Failure     `json:"failure,omitempty"`
}

// Passed reports whether it ended with no failure.
func (j *Judgement) Passed() bool { return !j.Ended.IsZero() && j.Failure == nil }

// Attempt is one worker's go at a task.
type Attempt struct {
	Number      int          `json:"number"`
	Start       AttemptStart `json:"start"`
	WorkerEnded time.Time    `json:"worker_ended,omitzero"`
	Work        Work         `json:"work"`
	Usage       Usage        `json:"usage"`
	Judgement
}

// Check is one round of the final check.
type Check struct {
	CheckStart
	Judgement
}

// Landing is a merged attempt.
type Landing struct {
	Task    string `json:"task"`
	Attempt int    `json:"attempt"`
	Merge
}

// Ended reports whether the run has its verdict.
func (r *Record) Ended() bool { return r.Verdict.isFinal() }

// Task returns the task or helper with the id, or nil.
func (r *Record) Task(id string) *Task { return r.byID[id] }

// FinalCheck returns the round that decides, or nil where the run did not get that far.
func (r *Record) FinalCheck() *Check { return last(r.Checks) }

// DecidingGates lists the results of the final check, and of the last attempt of each task that passed.
func (r *Record) DecidingGates() (gates []GateResult) {
	if check := r.FinalCheck(); check != nil {
		gates = append(gates, check.Gates...)
	}
	for _, task := range r.Tasks {
		if task.Status == StatusPassed && len(task.Attempts) > 0 {
			gates = append(gates, task.LastAttempt().Gates...)
		}
	}
	return gates
}

// EditedTests lists the existing tests that the last attempts and the final check found changed.
func (r *Record) EditedTests() []string {
	var paths []string
	for _, task := range r.Tasks {
		if attempt := task.LastAttempt(); attempt != nil {
			paths = append(paths, attempt.EditedTests...)
		}
	}
	if check := r.FinalCheck(); check != nil {
		paths = append(paths, check.EditedTests...)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// LastAttempt returns nil for a task that never started.
func (t *Task) LastAttempt() *Attempt { return last(t.Attempts) }

// IsHelper reports whether omk-ci added the task itself.
func (t *Task) IsHelper() bool { return strings.HasPrefix(t.ID, HelperPrefix) }

func last[T any](items []*T) *T {
	if len(items) == 0 {
		return nil
	}
	return items[len(items)-1]
}
