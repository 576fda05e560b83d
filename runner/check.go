package runner

import (
	"context"

	"omk-ci/evidence/record"
	"omk-ci/runner/job"
)

// Checked is a run that could start.
type Checked struct {
	Job  *job.Job
	Base string // a commit
	Tree string // that commit's, with any hidden files laid over it

	StoredTokens []string // secrets that the checkout holds, for a shared crew to redact
}

// Check refuses what Run would refuse before it looks at its workers, and leaves nothing behind.
func Check(ctx context.Context, options Options) (Checked, error) {
	r := &run{Options: options}
	defer r.cleanUp()
	if err := r.settleIn(ctx); err != nil {
		return Checked{}, err
	}
	if err := r.loadJob(ctx); err != nil {
		return Checked{}, err
	}
	tree, err := r.addHiddenFiles(ctx, r.base.Tree)
	if err == nil {
		err = r.contain()
	}
	if err != nil {
		return Checked{}, record.Classify(err)
	}
	return Checked{Job: r.job, Base: r.origin.Commit, Tree: tree, StoredTokens: r.storedTokens}, nil
}
