package line

import (
	"context"
	"io/fs"
	"strings"

	"omk-ci/evidence/record"
	"omk-ci/evidence/redact"
	"omk-ci/runner/worktree"
)

// Keeper stores changes in the run folder.
type Keeper struct {
	Repo     *worktree.Repo
	Log      *record.Log
	Redactor *redact.Redactor
}

// Keep stores the patch between two trees under the name, and returns its path and what it changes.
// A change that brings in a secret is not stored: it is a failure of class secret. Of a file that held
// one before, the patch shows no line.
func (k Keeper) Keep(ctx context.Context, from, to, name string) (patch string, changes []record.Change, err error) {
	if changes, err = k.Repo.Changes(ctx, from, to); err != nil || len(changes) == 0 {
		return "", nil, err
	}
	before, after := k.Repo.Files(from), k.Repo.Files(to)
	var opaque []string
	for _, change := range changes {
		if change.Kind != record.Added && k.holdsSecret(before, change.Path) {
			opaque = append(opaque, change.Path)
		}
		// What the repository already holds is not the change's doing.
		if change.Kind != record.Deleted && k.holdsSecret(after, change.Path) &&
			(change.Kind == record.Added || k.addsSecret(before, after, change.Path)) {
			return "", nil, record.Failuref(record.ClassSecret, "%s holds a secret, so the change was not kept", change.Path)
		}
	}
	file := k.Log.Store(name)
	err = k.Repo.WritePatch(ctx, from, to, file, opaque...)
	return file.Close(), changes, err
}

func (k Keeper) holdsSecret(tree fs.FS, path string) bool {
	target, err := fs.ReadLink(tree, path)
	if names := path + "\n" + target; k.Redactor.String(names) != names {
		return true
	} else if err == nil {
		return false
	}
	file, err := tree.Open(path)
	if err != nil {
		return false // a submodule, which has no content here
	}
	defer file.Close()
	holds, err := k.Redactor.Holds(file)
	return holds && err == nil
}

// addsSecret reports whether a file that held a secret before holds one on a line that is new.
func (k Keeper) addsSecret(before, after fs.FS, path string) bool {
	old, _ := fs.ReadFile(before, path) // what cannot be read excuses nothing
	known := map[string]bool{}
	for line := range strings.Lines(string(old)) {
		known[line] = true
	}
	content, err := fs.ReadFile(after, path)
	var added strings.Builder
	for line := range strings.Lines(string(content)) {
		if !known[line] {
			added.WriteString(line)
		}
	}
	return err != nil || k.Redactor.String(added.String()) != added.String()
}
