package worktree

import (
	"context"
	"errors"
	"io"
	"strings"

	"omk-ci/evidence/record"
)

// Publish copies a commit and what is new in it to the source, and points a branch at it. No hook
// runs, and a branch that is checked out is refused.
func (r *Repo) Publish(ctx context.Context, commit, branch string) error {
	if r.source == nil {
		return errors.New("there is no repository to publish to")
	}
	known, err := r.knownToSource(ctx, commit)
	if err != nil {
		return err
	}
	revisions := commit + "\n"
	if known != "" {
		revisions += "^" + known + "\n"
	}
	reader, writer := io.Pipe()
	packed := make(chan error, 1)
	go func() {
		defer writer.Close()
		packed <- r.git.stream(ctx, strings.NewReader(revisions), writer, "pack-objects", "--quiet", "--revs", "--window=0", "--stdout")
	}()
	// One pack is far fewer files than loose objects; it is as durable as those are by default.
	unsynced := r.source.git.with("GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=core.fsync", "GIT_CONFIG_VALUE_0=-pack,-pack-metadata")
	err = unsynced.stream(ctx, reader, nil, "index-pack", "--stdin")
	reader.Close()
	if err := errors.Join(err, <-packed); err != nil {
		return err
	}
	return r.source.SetBranch(ctx, branch, commit)
}

// knownToSource returns the nearest ancestor that the source has, or "" if the whole line is new.
func (r *Repo) knownToSource(ctx context.Context, commit string) (string, error) {
	for {
		if _, made := r.made.Load(oidOf(commit)); !made {
			return commit, nil
		}
		if strings.Contains(r.shallow, commit) {
			if _, err := r.source.Resolve(ctx, commit); err != nil {
				return "", record.Preflightf("this repository lacks the history of commit %s, where the run began: fetch it", commit)
			}
			return commit, nil
		}
		parents, err := r.parentsOf(oidOf(commit))
		if err != nil || len(parents) == 0 {
			return "", err
		}
		commit = parents[0]
	}
}
