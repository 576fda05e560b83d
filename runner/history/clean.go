package history

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"omk-ci/evidence/record"
	"omk-ci/runner/worktree"
)

// Sweep says which run folders to remove. Branches are never touched.
type Sweep struct {
	Runs      []string // ids; all if empty
	Keep      int      // spare this many of the latest
	OlderThan time.Duration
	Force     bool // also those that hold the only copy of some work
	DryRun    bool
}

// Swept is what became of the runs.
type Swept struct {
	Removed []string `json:"removed"`
	Kept    []Kept   `json:"kept"`
}

// Kept is a run that was spared.
type Kept struct {
	RunID  string `json:"run_id"`
	Reason string `json:"reason"`
}

// Clean removes run folders, and what killed runs left in the temporary folder. It never removes a live run.
func Clean(ctx context.Context, sweep Sweep) (Swept, error) {
	swept, dirs := Swept{Removed: []string{}, Kept: []Kept{}}, folders()
	if i := slices.Index(sweep.Runs, Latest); i >= 0 && len(dirs) > 0 {
		sweep.Runs = slices.Clone(sweep.Runs)
		sweep.Runs[i] = filepath.Base(dirs[0])
	}
	for _, id := range sweep.Runs {
		if !slices.Contains(dirs, filepath.Join(runsDir(), id)) {
			return swept, fmt.Errorf("there is no run %q: `omk-ci runs` lists the runs", id)
		}
	}
	source, err := worktree.Find(ctx, ".")
	if err != nil {
		return swept, err
	}
	branches, err := source.Branches(ctx, "omk/")
	if err != nil {
		return swept, err
	}
	for _, dir := range dirs[min(max(sweep.Keep, 0), len(dirs)):] {
		id := filepath.Base(dir)
		if len(sweep.Runs) > 0 && !slices.Contains(sweep.Runs, id) {
			continue
		}
		owner, live := record.OwnerOf(dir)
		if !live && !sweep.DryRun {
			RemoveScratch(owner)
		}
		reason := "it is still going"
		if !live {
			reason = sweep.spares(ctx, dir, source, branches)
		}
		if reason != "" {
			swept.Kept = append(swept.Kept, Kept{RunID: id, Reason: reason})
			continue
		}
		if !sweep.DryRun {
			if err := os.RemoveAll(dir); err != nil {
				return swept, err
			}
		}
		swept.Removed = append(swept.Removed, id)
	}
	return swept, nil
}

// spares says why a run that is not live stays, or returns "".
func (s Sweep) spares(ctx context.Context, dir string, source *worktree.Source, branches map[string]string) string {
	rec, err := record.Load(dir)
	switch {
	case err == nil && time.Since(rec.Updated) < s.OlderThan:
		return "it is recent"
	case s.Force:
		return ""
	case err != nil:
		return "it cannot be read, so it may hold the only copy of a result (--force removes it)"
	case len(rec.Merges) == 0:
		return ""
	}
	tip := rec.Merges[len(rec.Merges)-1].Commit
	if branches[rec.Branch] == tip {
		return ""
	}
	if merged, err := source.MergeBase(ctx, tip, "HEAD"); err == nil && merged == tip {
		return ""
	}
	return "it holds the only copy of work that passed (resume it, or --force removes it)"
}
