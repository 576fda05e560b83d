package worktree

import (
	"context"
	"errors"
	"path"
	"time"
)

// Merge joins two changes of one base. With conflicts, it returns their paths and no tree.
func (r *Repo) Merge(ctx context.Context, baseTree, oursTree, theirsTree string) (tree string, conflicts []string, err error) {
	ours, oursErr := r.changes(baseTree, oursTree)
	theirs, theirsErr := r.changes(baseTree, theirsTree)
	switch err := errors.Join(oursErr, theirsErr); {
	case err != nil:
		return "", nil, err
	case baseTree == oursTree:
		return theirsTree, nil, nil
	case overlap(ours, theirs):
		return r.mergeContent(ctx, oidOf(baseTree), oidOf(oursTree), oidOf(theirsTree))
	}
	wanted := edits{}
	for _, c := range theirs {
		wanted[c.path] = c.to
	}
	id, err := r.objects.edit(oidOf(oursTree), wanted)
	return id.String(), nil, err
}

// overlap reports whether both sides changed one path, or one has a file where the other needs a folder.
func overlap(ours, theirs []change) bool {
	files, folders := map[string]bool{}, map[string]bool{}
	for _, c := range ours {
		files[c.path] = true
		for dir := path.Dir(c.path); dir != "." && !folders[dir]; dir = path.Dir(dir) {
			folders[dir] = true
		}
	}
	for _, c := range theirs {
		if folders[c.path] {
			return true
		}
		for name := c.path; name != "."; name = path.Dir(name) {
			if files[name] {
				return true
			}
		}
	}
	return false
}

// mergeContent leaves lines and renames to git, which takes commits and finds their base itself.
func (r *Repo) mergeContent(ctx context.Context, base, ours, theirs oid) (string, []string, error) {
	root, rootErr := r.commit(base, "", "base", time.Time{})
	left, leftErr := r.commit(ours, root, "ours", time.Time{})
	right, rightErr := r.commit(theirs, root, "theirs", time.Time{})
	if err := errors.Join(rootErr, leftErr, rightErr); err != nil {
		return "", nil, err
	}
	out, err := r.git.output(ctx, "merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", left.String(), right.String())
	switch fields := records(out); {
	case err == nil && len(fields) == 1:
		return fields[0], nil, nil
	case saidNo(err) && len(fields) > 1: // a bad argument exits 1 too, but prints no tree
		return "", fields[1:], nil
	default:
		return "", nil, errors.Join(errors.New("git merge-tree gave no result"), err)
	}
}
