package runner

import (
	"cmp"
	"context"
	"os"
	"strings"

	"omk-ci/evidence/record"
	"omk-ci/runner/hook"
	"omk-ci/runner/job"
	"omk-ci/runner/judge"
)

// chooseProposal finds what verify judges, and opens the private repository on its merge base.
func (r *run) chooseProposal(ctx context.Context) (err error) {
	if r.proposal.Commit, err = r.resolve(ctx, cmp.Or(r.Head, "HEAD")); err != nil {
		return err
	}
	origin, err := r.mergeBase(ctx, r.proposal.Commit)
	if err != nil {
		return err
	}
	if err := r.openRepo(ctx, origin); err != nil {
		return err
	}
	if r.proposal.Tree, err = r.repo.TreeOf(ctx, r.proposal.Commit); err == nil && r.Dirty {
		r.proposal.Tree, err = r.repo.SnapshotSource(ctx, r.proposal.Tree)
	}
	return err
}

func (r *run) mergeBase(ctx context.Context, head string) (string, error) {
	candidates := []string{r.Base}
	if r.Base == "" {
		parents, err := r.source.Parents(ctx, head)
		if err != nil {
			return "", err
		}
		if len(parents) == 2 && isTrialMerge(head) {
			if _, err := r.source.Resolve(ctx, parents[0]); err != nil {
				return "", record.Preflightf("this clone lacks the pull request's base: check out with fetch-depth: 2")
			}
			return parents[0], nil
		}
		candidates = []string{"origin/HEAD", "origin/main", "origin/master", "main", "master"}
		if target := os.Getenv("GITHUB_BASE_REF"); target != "" {
			candidates = []string{"origin/" + target, target}
		}
	}
	for _, candidate := range candidates {
		if other, err := r.source.Resolve(ctx, candidate); err == nil {
			base, err := r.source.MergeBase(ctx, head, other)
			if err != nil {
				return "", record.Preflightf("HEAD and %s have no common commit in this clone: fetch more history (fetch-depth: 0)", candidate)
			}
			return base, nil
		}
	}
	return "", record.Preflightf(
		"there is no %s to compare HEAD with: name a commit of this clone with --base", strings.Join(candidates, " or "))
}

// isTrialMerge tells GitHub's merge of a pull request from an author's own merge at the head of it,
// whose first parent is the author's work.
func isTrialMerge(head string) bool {
	sha := os.Getenv("GITHUB_SHA")
	return os.Getenv("GITHUB_EVENT_NAME") == "pull_request" && (sha == "" || sha == head)
}

// verify is a final check with no task before it.
func (r *run) verify(ctx context.Context) error {
	if r.proposal.Tree == r.origin.Tree {
		return record.Preflightf(
			"there is no change to judge: HEAD holds the same files as %.12s. Name an earlier commit with --base, or add uncommitted work with --dirty", r.origin.Commit)
	}
	result, err := r.proposal, error(nil)
	if r.base != r.origin {
		// The hidden files that were laid over the base are no part of the change.
		if result.Tree, err = r.addHiddenFiles(ctx, result.Tree); err != nil {
			return err
		}
	}
	r.judge = judge.New(r.pool)
	ruling, err := r.finalCheck(ctx, result)
	switch {
	case err != nil:
		return err
	case ruling.Failure != nil:
		return ruling.Failure
	case r.Detached:
		return nil
	}
	if !r.Dirty {
		// What was judged is not what the workflow has left.
		if changed, err := r.source.Dirty(ctx); err != nil || len(changed) > 0 {
			r.log.Note("Only HEAD was judged, not the uncommitted changes: --dirty includes them.")
			return err
		}
	}
	if !r.job.HoldsToOwnGates(job.Project{Top: r.source.Top, Base: r.pool.Files(r.base)}) {
		return nil
	}
	if err := hook.CompleteRalph(r.source.Top); err != nil {
		r.log.Note("The ralph workflow could not be marked complete: %v", err)
	}
	return nil
}
