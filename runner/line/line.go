// Package line keeps the merged line of a run: the base, and one commit for each task that passed.
//
// The line follows from the event log and the stored patches alone, so Rebuild gives the same commits
// on any machine.
package line

import (
	"context"
	"fmt"
	"maps"
	"sync"
	"time"

	"omk-ci/evidence/record"
	"omk-ci/runner/job"
	"omk-ci/runner/tasklist"
	"omk-ci/runner/workspace"
	"omk-ci/runner/worktree"
)

// Line is safe for concurrent use.
type Line struct {
	repo *worktree.Repo
	job  *job.Job

	mu     sync.Mutex
	tip    workspace.Version
	landed []string
	list   *tasklist.List
}

// New starts a line at the base.
func New(repo *worktree.Repo, j *job.Job, base workspace.Version) *Line {
	return &Line{repo: repo, job: j, tip: base}
}

// Tip is the merged result so far.
func (l *Line) Tip() workspace.Version {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.tip
}

// Change is a task's passed work.
type Change struct {
	Task       string
	From, Tree string // trees
	Message    string
	When       time.Time
}

// Land merges the change and tells landed, before any other can land. With a conflict nothing lands.
func (l *Line) Land(ctx context.Context, change Change, landed func(record.Merge)) (conflicts []string, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	tree, conflicts, err := l.repo.Merge(ctx, change.From, l.tip.Tree, change.Tree)
	if err != nil || len(conflicts) > 0 {
		return conflicts, err
	}
	own, err := l.ownFiles(append(l.landed, change.Task))
	if err != nil {
		return nil, err
	}
	if tree, err = l.repo.WriteFiles(ctx, tree, own); err != nil {
		return nil, err
	}
	commit := l.tip.Commit
	if tree != l.tip.Tree {
		if commit, err = l.repo.Commit(ctx, tree, commit, change.Message, change.When); err != nil {
			return nil, err
		}
	}
	l.tip, l.landed = workspace.Version{Commit: commit, Tree: tree}, append(l.landed, change.Task)
	landed(record.Merge{Commit: commit, Tree: tree, Message: change.Message, When: change.When})
	return nil, nil
}

// ownFiles returns what omk-ci itself puts in the result: its documents, and the list with its ticks.
func (l *Line) ownFiles(passed []string) (files map[string][]byte, err error) {
	files = map[string][]byte{}
	maps.Copy(files, l.job.Written)
	source := l.job.List
	if source == nil || source.Path == "" {
		return files, nil
	}
	if l.list == nil {
		if l.list, err = tasklist.Parse(source.Path, source.Data); err != nil {
			return nil, fmt.Errorf("tick the list: %w", err)
		}
	}
	files[source.Path] = l.list.Tick(passed)
	return files, nil
}
