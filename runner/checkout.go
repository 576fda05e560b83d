package runner

import (
	"context"
	"io/fs"

	"omk-ci/evidence/record"
	"omk-ci/runner/job"
)

func (r *run) leavesBranch() bool { return !r.Detached && !r.PlanOnly && r.job.Kind != job.Verify }

// requireBranchRoom finds a branch that is named like a folder of the run's own, which git would refuse at the end.
func (r *run) requireBranchRoom(ctx context.Context) error {
	if !r.leavesBranch() {
		return nil
	}
	branches, err := r.source.Branches(ctx, "omk")
	for _, name := range []string{"omk", "omk/" + r.info.ID} {
		if branches[name] != "" {
			return record.Preflightf(
				"the branch %s is in the way of %sresult: rename it with git branch -m %[1]s NEW_NAME", name, branchPrefix(r.info.ID))
		}
	}
	return err
}

// noteCheckout says where worktrees and the result differ from what the user's own git would make.
func (r *run) noteCheckout(stopped error) {
	if r.line == nil {
		return
	}
	if stopped != nil && r.repo.LackedLFS() {
		r.log.Note("Some LFS files were only pointers, for this clone lacks their content: if gates need them, run git lfs pull.")
	}
	if stopped != nil && r.repo.LackedSubmodule() {
		r.log.Note("A submodule was empty, for this clone lacks it: if gates need it, run git submodule update --init --recursive.")
	}
	if !r.leavesBranch() {
		return
	}
	if r.info.Overlay != nil && r.job.HiddenFrom() != "" {
		r.log.Note("The branch starts with a commit of the hidden files of %s: leave that one out where they are to stay private.", r.job.HiddenFrom())
	}
	if list := r.job.List; r.job.Kind == job.FromList && list.Path != "" && r.line.Tip() != r.base {
		if _, err := fs.Lstat(r.repo.Files(r.origin.Tree), list.Path); err != nil {
			r.log.Note("The branch adds %s, which git does not track here: move your copy aside before you merge.", list.Path)
		}
	}
	if paths, err := r.repo.OutsideLFS(r.base.Tree, r.line.Tip().Tree); err != nil {
		r.log.Note("The result could not be checked against .gitattributes: %v", err)
	} else if len(paths) > 0 {
		r.log.Note("%q (%d in all) is committed as the gates saw it, not as the LFS pointer that .gitattributes asks for: "+
			"after merging, run git add --renormalize . and commit.", paths[0], len(paths))
	}
}
