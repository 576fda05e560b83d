// Package mine turns a repository's history into the cases of a suite.
//
// A commit's message is the task, and its tests are the hidden gate. A commit is kept only once the
// judge that will score its trials has seen that gate fail before it and pass with it.
package mine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sourcegraph/conc/iter"

	"omk-ci/evidence/record"
	"omk-ci/runner/history"
	"omk-ci/runner/sandbox"
	"omk-ci/runner/worktree"
)

// idLength is how much of a commit's id names its case.
const idLength = 12

// Options say where to look, and how to test.
type Options struct {
	Repo, Out    string
	Revisions    string // a commit or a range, as git log takes it
	Commits      int    // how many to look at
	Limit        int    // how many to keep
	Gates, Setup []string
	Jobs         int
	Sandbox      sandbox.Mode
	Version      string
	OnCommit     func(Commit) // called in the order of the history
}

// Commit is one that was looked at.
type Commit struct {
	ID      string `json:"id"` // of its case
	Commit  string `json:"commit"`
	Subject string `json:"subject"`
	Reason  string `json:"reason,omitempty"` // why it was dropped

	parent string
	spec   []byte
}

// Result is what --json prints.
type Result struct {
	Format  int      `json:"format"`
	Suite   string   `json:"suite"` // empty if nothing was kept
	Kept    []Commit `json:"kept"`
	Dropped []Commit `json:"dropped"`
}

type miner struct {
	Options
	source  *worktree.Source
	repo    *worktree.Repo
	scratch string
}

// Run writes a suite of the commits that it keeps. If ctx ends, that is those found so far.
func Run(ctx context.Context, options Options) (Result, error) {
	m := &miner{Options: options}
	if err := m.checkOut(); err != nil {
		return Result{}, err
	}
	commits, err := m.readHistory(ctx)
	if err != nil {
		return Result{}, err
	}
	if m.scratch, err = history.MakeScratch(); err != nil {
		return Result{}, err
	}
	defer sandbox.RemoveAll(m.scratch) //nolint:errcheck // it cannot change the result
	if m.repo, err = worktree.Create(ctx, worktree.Options{Dir: filepath.Join(m.scratch, "repo"), Source: m.source, Base: commits[0].ID}); err != nil {
		return Result{}, err
	}
	defer m.repo.Close()

	result := Result{Format: record.Format, Kept: []Commit{}, Dropped: []Commit{}}
	stopped := m.sift(ctx, commits, &result)
	if len(result.Kept) > 0 {
		result.Suite, err = m.writeSuite(result.Kept)
	}
	return result, errors.Join(stopped, err)
}

func (m *miner) readHistory(ctx context.Context) (commits []worktree.PastCommit, err error) {
	if m.source, err = worktree.Find(ctx, m.Repo); err != nil {
		return nil, err
	}
	if commits, err = m.source.Log(ctx, m.Revisions, m.Commits); err != nil || len(commits) == 0 {
		return nil, fmt.Errorf("%q names no commits of this repository: give a commit, or a range such as v1.0..HEAD", m.Revisions)
	}
	return commits, nil
}

// sift goes through the history in order, so that the limit keeps the same commits with any number of jobs.
func (m *miner) sift(ctx context.Context, commits []worktree.PastCommit, result *Result) error {
	for len(commits) > 0 && len(result.Kept) < m.Limit {
		var round []*candidate
		for promising := 0; len(commits) > 0 && promising < min(m.Jobs, m.Limit-len(result.Kept)); commits = commits[1:] {
			c, err := m.inspect(ctx, commits[0])
			if err != nil {
				return err
			}
			if round = append(round, c); c.Reason == "" {
				promising++
			}
		}
		errs := iter.Mapper[*candidate, error]{MaxGoroutines: m.Jobs}.Map(round, func(c **candidate) error { return m.prove(ctx, *c) })
		if err := cmp.Or(slices.Insert(errs, 0, ctx.Err())...); err != nil {
			return err
		}
		for _, c := range round {
			if m.OnCommit(c.Commit); c.Reason == "" {
				result.Kept = append(result.Kept, c.Commit)
			} else {
				result.Dropped = append(result.Dropped, c.Commit)
			}
		}
	}
	return nil
}

func subject(message string) string {
	first, _, _ := strings.Cut(message, "\n")
	return first
}
