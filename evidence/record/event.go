package record

import "time"

// EventType says which fields of an event are set.
type EventType string

// Each comment names the fields that the type sets.
const (
	RunStarted     EventType = "run_started"     // Run
	RunResumed     EventType = "run_resumed"     // Run
	Planned        EventType = "planned"         // Plan
	AttemptStarted EventType = "attempt_started" // Task, Attempt, Start
	UsageMetered   EventType = "usage"           // Task, Attempt, Usage: one model reply
	WorkerEnded    EventType = "worker_ended"    // Task, Attempt, Work
	CheckStarted   EventType = "check_started"   // Check: a round of the final check
	GateEnded      EventType = "gate_ended"      // Gate, with Task and Attempt unless it is of the final check
	AttemptEnded   EventType = "attempt_ended"   // Task, Attempt, EditedTests, and Failure unless it passed
	CheckEnded     EventType = "check_ended"     // EditedTests, and Failure unless it passed
	Merged         EventType = "merged"          // Task, Attempt, Merge
	TaskEnded      EventType = "task_ended"      // Task, Status, Failure
	Noted          EventType = "note"            // Note
	RunEnded       EventType = "run_ended"       // End, Failure
)

// Event is one line of events.jsonl.
type Event struct {
	Seq  int       `json:"seq"`
	Prev string    `json:"prev"` // SHA-256 of the line before; empty on the first
	Time time.Time `json:"time"`
	Type EventType `json:"type"`

	Task    string `json:"task,omitempty"`
	Attempt int    `json:"attempt,omitempty"`

	Run         *RunInfo      `json:"run,omitempty"`
	Plan        *Plan         `json:"plan,omitempty"`
	Start       *AttemptStart `json:"start,omitempty"`
	Usage       *Usage        `json:"usage,omitempty"`
	Work        *Work         `json:"work,omitempty"`
	Check       *CheckStart   `json:"check,omitempty"`
	Gate        *GateResult   `json:"gate,omitempty"`
	Merge       *Merge        `json:"merge,omitempty"`
	Status      Status        `json:"status,omitempty"`
	Failure     *Failure      `json:"failure,omitempty"`
	EditedTests []string      `json:"edited_tests,omitempty"`
	Note        string        `json:"note,omitempty"`
	End         *RunEnd       `json:"end,omitempty"`

	Files []File `json:"files,omitempty"` // stored since the event before
}

// File pins a stored file of the run folder by its hash.
type File struct {
	Path   string `json:"path"`
	SHA256 string `json:"sha256"`
	Size   int64  `json:"size"`
}

// RunInfo is what is known when a run starts.
type RunInfo struct {
	Format    int      `json:"format"`
	Version   string   `json:"version"` // of omk-ci
	ID        string   `json:"id"`
	Name      string   `json:"name"` // the spec's
	Goal      string   `json:"goal,omitempty"`
	Verify    bool     `json:"verify,omitempty"` // no worker ran: somebody else's commit was judged
	Base      string   `json:"base"`
	BaseName  string   `json:"base_name,omitempty"` // as --base spelled it
	BaseTree  string   `json:"base_tree"`
	Overlay   *Overlay `json:"overlay,omitempty"`
	Jobs      int      `json:"jobs"`
	Model     string   `json:"model,omitempty"`
	Scripted  bool     `json:"scripted,omitempty"` // the model's replies came from a file
	Sandboxed bool     `json:"sandboxed"`
	Archive   string   `json:"archive"` // full, thin or none
	Prices    *Prices  `json:"prices,omitempty"`
	Modes     []Mode   `json:"modes,omitempty"` // those of the goal
	Spec      string   `json:"spec,omitempty"`  // the stored job: the spec and the options that decide verdicts
}

// Origin is the user's commit that the run starts from.
func (r RunInfo) Origin() string {
	if r.Overlay != nil {
		return r.Overlay.Parent
	}
	return r.Base
}

// Overlay tells how a base that omk-ci made itself, from uncommitted or hidden files, is made again.
type Overlay struct {
	Parent string    `json:"parent"`
	Patch  string    `json:"patch"`
	When   time.Time `json:"when"`
	Added  []string  `json:"added,omitempty"` // files that the parent lacks
}

// Mode is a keyword mode as a banner shows it.
type Mode struct {
	Name  string `json:"name"`
	Label string `json:"label,omitempty"`
	Emoji string `json:"emoji,omitempty"`
}

// Plan is the graph that the run works through.
type Plan struct {
	Tasks []TaskInfo `json:"tasks"`
	Spec  string     `json:"spec"` // the stored job, now with its tasks
}

// TaskInfo is what is known about a task before it starts.
type TaskInfo struct {
	ID       string   `json:"id"`
	Title    string   `json:"title"` // the first line of its prompt
	Role     string   `json:"role"`
	Needs    []string `json:"needs,omitempty"`
	Modes    []Mode   `json:"modes,omitempty"`
	Optional bool     `json:"optional,omitempty"` // on_failure: ignore
	Done     bool     `json:"done,omitempty"`     // ticked in its list before the run
}

// AttemptStart says where an attempt begins.
type AttemptStart struct {
	Role   string `json:"role"`
	Try    int    `json:"try"`             // the worker's OMK_ATTEMPT, which starts again from 1 on resume
	Patch  string `json:"patch,omitempty"` // from Commit to Tree, where they differ
	Commit string `json:"commit"`          // the merged tip that its change is measured from
	Tree   string `json:"tree"`            // what the worker is given: the tip's tree, or an earlier attempt's
}

// Work is what a worker left behind. Paths are relative to the run folder.
type Work struct {
	Summary string   `json:"summary,omitempty"`
	Tree    string   `json:"tree,omitempty"` // the snapshot; empty where none was kept
	Changes []Change `json:"changes,omitempty"`
	Patch   string   `json:"patch,omitempty"` // from the starting commit to Tree
	Prompt  string   `json:"prompt,omitempty"`
	Log     string   `json:"log,omitempty"`     // the transcript, as plain text
	Traffic string   `json:"traffic,omitempty"` // the model's requests and replies
}

// CheckStart names what a round of the final check judges.
type CheckStart struct {
	Commit  string   `json:"commit"`
	Tree    string   `json:"tree"`
	Changes []Change `json:"changes,omitempty"`
	Patch   string   `json:"patch,omitempty"` // from the base to Tree
}

// Merge is one commit on the merged line. Its parent is the tip before it.
type Merge struct {
	Commit  string    `json:"commit"`
	Tree    string    `json:"tree"`
	Message string    `json:"message"`
	When    time.Time `json:"when"`
}

// RunEnd is the verdict.
type RunEnd struct {
	Verdict  Verdict `json:"verdict"`
	Commit   string  `json:"commit,omitempty"`
	Branch   string  `json:"branch,omitempty"`
	BasePack *File   `json:"base_pack,omitempty"` // only a full archive holds it
	Unstored bool    `json:"unstored,omitempty"`  // the archive could not be written
}
