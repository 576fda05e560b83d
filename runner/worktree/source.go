package worktree

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"

	"omk-ci/evidence/record"
)

// Source is the user's repository. Only its branches and objects are ever written.
type Source struct {
	Top string // the top folder of the checkout

	git       git    // reads the user's settings, but runs no hook
	commonDir string // the .git that all linked worktrees share
	gitDir    string // this worktree's own
}

// Find returns the repository that holds dir.
func Find(ctx context.Context, dir string) (*Source, error) {
	g := newGit(dir, "HOME", "XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM",
		"GIT_CEILING_DIRECTORIES", "SUDO_UID")
	version := make(chan error, 1)
	go func() { version <- checkVersion(ctx, g) }()
	out, err := g.output(ctx, "rev-parse", "--path-format=absolute", "--show-toplevel", "--git-common-dir", "--git-dir",
		"--verify", "--quiet", "HEAD^{commit}")
	if err := <-version; err != nil {
		return nil, err
	}
	lines := strings.Split(out, "\n")
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case saidNo(err):
		return nil, record.Preflightf("the repository has no commit yet: make one with git commit")
	case err != nil && strings.Contains(err.Error(), "not a git repository"):
		return nil, record.Preflightf("not in a git repository: change to one, or run git init and commit")
	case err != nil: // for another owner's repository, git's own words hold the cure
		return nil, record.Preflightf("%v", err)
	case len(lines) != 4:
		return nil, record.Preflightf("the path of the repository holds a line break: move it")
	}
	g.dir = lines[0]
	return &Source{Top: lines[0], git: g, commonDir: lines[1], gitDir: lines[2]}, nil
}

// checkVersion asks for the first git that merges without a checkout.
func checkVersion(ctx context.Context, g git) error {
	g.dir = ""
	out, err := g.output(ctx, "version")
	if errors.Is(err, exec.ErrNotFound) {
		return record.Preflightf("git is not on PATH: install git 2.38 or later")
	} else if err != nil {
		return err
	}
	var major, minor int
	if _, err := fmt.Sscanf(out, "git version %d.%d", &major, &minor); err != nil || major < 2 || major == 2 && minor < 38 {
		return record.Preflightf("%s is too old: install git 2.38 or later", out)
	}
	return nil
}

// Resolve returns the commit that a revision names.
func (s *Source) Resolve(ctx context.Context, rev string) (string, error) {
	commit, err := s.git.output(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", rev+"^{commit}")
	if ctx.Err() == nil && (err != nil || strings.HasPrefix(commit, "^")) {
		return "", record.Preflightf("%q names no commit in this repository: check its spelling, or fetch it", rev)
	}
	return commit, err
}

// MergeBase returns the best common ancestor of two revisions.
func (s *Source) MergeBase(ctx context.Context, a, b string) (string, error) {
	commit, err := s.git.output(ctx, "merge-base", "--end-of-options", a, b)
	if saidNo(err) {
		return "", record.Preflightf("%s and %s share no commit here: in a shallow clone, run git fetch --unshallow", a, b)
	}
	return commit, err
}

// Parents reads the commit itself, so it also names parents that a shallow clone lacks.
func (s *Source) Parents(ctx context.Context, commit string) ([]string, error) {
	text, err := s.git.output(ctx, "cat-file", "commit", "--end-of-options", commit)
	return commitHeaders(text, "parent"), err
}

// Branches maps each branch whose name starts with prefix to its commit.
func (s *Source) Branches(ctx context.Context, prefix string) (map[string]string, error) {
	out, err := s.git.output(ctx, "for-each-ref", "--format=%(objectname) %(refname:lstrip=2)", "refs/heads/")
	if err != nil {
		return nil, err
	}
	branches := map[string]string{}
	for line := range strings.SplitSeq(out, "\n") {
		if commit, name, ok := strings.Cut(line, " "); ok && strings.HasPrefix(name, prefix) {
			branches[name] = commit
		}
	}
	return branches, nil
}

// SetBranch points a branch at a commit that the source has. One that is checked out is refused.
func (s *Source) SetBranch(ctx context.Context, name, commit string) error {
	_, err := s.git.output(ctx, "branch", "--force", "--no-track", "--", name, commit)
	return err
}

// DeleteBranch removes a branch, if it exists. One that is checked out is refused.
func (s *Source) DeleteBranch(ctx context.Context, name string) error {
	if _, err := s.git.output(ctx, "show-ref", "--verify", "--quiet", "refs/heads/"+name); saidNo(err) {
		return nil
	}
	_, err := s.git.output(ctx, "branch", "--delete", "--force", "--", name)
	return err
}
