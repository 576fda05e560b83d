// Package workspace hands out clean, set-up, sandboxed checkouts, to workers and gates alike.
//
// A workspace is one caller's until it is closed. Nothing done in it reaches the next one.
package workspace

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"sync"
	"time"

	"omk-ci/evidence"
	"omk-ci/evidence/record"
	"omk-ci/runner/job"
	"omk-ci/runner/proc"
	"omk-ci/runner/sandbox"
	"omk-ci/runner/worktree"
)

// Version is a tree, with the commit that a checkout's HEAD is on.
type Version struct{ Commit, Tree string }

// Pool makes the workspaces of one run.
type Pool struct {
	Repo    *worktree.Repo
	Sandbox *sandbox.Sandbox
	Job     *job.Job
	Base    Version
	Log     *record.Log

	inputs sync.Map // tree → the hash of what set-up reads, where that differs from the base
}

// Request says what a workspace holds.
type Request struct {
	Version
	From   Version  // the merged tip that the tree was made from
	Reveal []string // the hidden globs that it sees
	Read   []string // more readable paths
	// ForWorker falls back on the base's set-up where the tree's own fails, so that a worker can mend it.
	ForWorker bool
}

// Workspace is a checkout inside a sandbox.
type Workspace struct {
	*sandbox.Box
	slot    *worktree.Slot
	release sync.Once
}

// Open returns a workspace. A set-up that fails is of class setup on the base, and gate after a change.
func (p *Pool) Open(ctx context.Context, request Request) (*Workspace, error) {
	setup, err := p.setupFor(ctx, request.Version, request.From)
	if err != nil {
		return nil, err
	}
	workspace, err := p.open(ctx, request, setup)
	if err != nil && request.ForWorker && record.Classify(err).Class == record.ClassGate {
		return p.open(ctx, request, p.baseSetup())
	}
	return workspace, err
}

func (p *Pool) open(ctx context.Context, request Request, setup setup) (*Workspace, error) {
	checkout := worktree.Checkout{Tree: request.Tree, Head: request.Commit, Reveal: request.Reveal, Layer: setup.key}
	slot, err := p.Repo.Acquire(ctx, checkout)
	if err != nil {
		return nil, err
	}
	if setup.key != "" && !slot.HasLayer() {
		err = p.setUp(ctx, slot, setup, checkout)
	}
	var box *sandbox.Box
	if err == nil {
		box, err = p.openBox(ctx, request.Tree, sandbox.Cell{
			Dir: slot.Dir(), Read: slices.Concat(slot.Readable(), request.Read), Seed: setup.key, Publish: p.warms(request),
			SeesHidden: len(request.Reveal) > 0, Bin: setup.bin(slot.Dir()),
		})
	}
	if err != nil {
		slot.Release()
		return nil, err
	}
	return &Workspace{Box: box, slot: slot}, nil
}

// openBox lends the user's cached packages by the tree's own lock files.
func (p *Pool) openBox(ctx context.Context, tree string, cell sandbox.Cell) (*sandbox.Box, error) {
	inputs, err := p.inputsOf(ctx, tree)
	if err != nil {
		return nil, err
	}
	if inputs != "" {
		cell.Changed = p.Repo.Files(tree)
	}
	return p.Sandbox.Open(cell)
}

// warms lets only the base's own code warm the caches that others start from.
func (p *Pool) warms(request Request) bool {
	return request.Tree == p.Base.Tree && !request.ForWorker && len(request.Reveal) == 0
}

// Side is a version, made from a merged tip, as a gate sees it.
func (p *Pool) Side(version, from Version, reveal []string) evidence.Side {
	request := Request{Version: version, From: from, Reveal: reveal}
	return evidence.Side{
		ID:    version.Tree,
		Files: p.Files(version),
		Warms: p.warms(request),
		Open: func(ctx context.Context) (evidence.Workspace, error) {
			workspace, err := p.Open(ctx, request)
			if err != nil {
				return nil, err
			}
			return workspace, nil
		},
	}
}

// Files reads the version's tree.
func (p *Pool) Files(version Version) fs.FS { return p.Repo.Files(version.Tree) }

// Commit puts a tree on a throwaway commit, so that git inside its checkout finds nothing uncommitted.
func (p *Pool) Commit(ctx context.Context, tree string, parent Version) (Version, error) {
	if tree == parent.Tree {
		return parent, nil
	}
	commit, err := p.Repo.Commit(ctx, tree, parent.Commit, "The change under judgement", time.Unix(1, 0))
	return Version{Commit: commit, Tree: tree}, err
}

// Run runs a gate's command.
func (w *Workspace) Run(ctx context.Context, command evidence.Command) (evidence.Exit, error) {
	exit, err := w.Box.Run(ctx, proc.Command{
		Argv: command.Argv, Env: command.Env, Timeout: command.Timeout, Stdout: command.Stdout, Stderr: command.Stderr,
	})
	return evidence.Exit{Code: exit.Code, TimedOut: exit.TimedOut}, err
}

// Snapshot returns the tree of what is in the workspace now. Nothing can run in it afterwards.
func (w *Workspace) Snapshot(ctx context.Context) (string, error) {
	tree, err := w.slot.Snapshot(ctx)
	return tree, errors.Join(err, w.Box.Close())
}

// LeftOut lists what the snapshot did not take only because it lies among set-up's output.
func (w *Workspace) LeftOut() []string { return w.slot.LeftOut() }

// Close gives the checkout back. A second call does nothing.
func (w *Workspace) Close() error {
	defer w.release.Do(w.slot.Release)
	return w.Box.Close()
}
