package record

import (
	"os"
	"path/filepath"
)

// RunsDir holds one folder for each run, relative to the top of the repository.
const RunsDir = ".omk/runs"

// The files of a run folder. All but the event log and the files that it pins are derived from those.
const (
	EventsFile   = "events.jsonl"
	LockFile     = "lock" // held by the live run, and holding its process id
	StateFile    = "state.json"
	EvidenceFile = "evidence.json"
	SummaryFile  = "summary.md"
	GoalFile     = "goal.md"
	PlanFile     = "plan.md"
	JUnitFile    = "artifacts/junit.xml"
	HTMLFile     = "artifacts/report.html"
	ArchiveFile  = "artifacts/run.tar.zst"
)

// What an archive holds.
const (
	ArchiveFull = "full"
	ArchiveThin = "thin" // no base tree
	ArchiveNone = "none"
)

// MakeRunsDir makes a folder for runs that git ignores, so that `git status` stays clean.
func MakeRunsDir(dir string) (string, error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	ignore := filepath.Join(dir, ".gitignore")
	if info, err := os.Stat(ignore); err == nil && info.Size() > 0 {
		return dir, nil // writing it again would empty it for a moment, or for good on a full disk
	}
	return dir, os.WriteFile(ignore, []byte("*\n"), 0o644)
}
