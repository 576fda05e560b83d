package worktree

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// WriteBase writes a pack of the commit and its files, with no history. It includes the submodules
// that are checked out, so that a replay sees what the gates saw.
func (r *Repo) WriteBase(ctx context.Context, commit string, w io.Writer) error {
	ids, err := r.reachable(nil, map[oid]bool{}, entry{modeSubmodule, oidOf(commit)}, true)
	if err != nil {
		return err
	}
	if len(ids) == 0 {
		return fmt.Errorf("the repository has no commit %q", commit)
	}
	return r.pack(ctx, ids, w, "--stdout")
}

// reachable appends the objects at and below an entry that are not seen yet.
func (r *Repo) reachable(ids []oid, seen map[oid]bool, e entry, submodules bool) ([]oid, error) {
	if seen[e.id] || e.mode == modeSubmodule && (!submodules || !r.objects.has(e.id)) {
		return ids, nil
	}
	seen[e.id] = true
	ids = append(ids, e.id)
	switch e.mode {
	case modeSubmodule:
		root, err := r.treeOf(e.id)
		if err != nil {
			return nil, err
		}
		return r.reachable(ids, seen, entry{modeTree, root}, submodules)
	case modeTree:
		entries, err := r.objects.tree(e.id)
		for i := 0; err == nil && i < len(entries); i++ {
			ids, err = r.reachable(ids, seen, entries[i].entry, submodules)
		}
		return ids, err
	}
	return ids, nil
}

// pack copies packed data as it is, and looks for no new deltas.
func (r *Repo) pack(ctx context.Context, ids []oid, w io.Writer, destination string) error {
	var list strings.Builder
	for _, id := range ids {
		list.WriteString(id.String() + "\n")
	}
	return r.git.stream(ctx, strings.NewReader(list.String()), w, "pack-objects", "--quiet", "--window=0", "--delta-base-offset", destination)
}

// loadBase takes in what WriteBase wrote. History ends at the base unless the source has its parents.
func (r *Repo) loadBase(ctx context.Context, base string, pack io.Reader) error {
	if err := r.git.stream(ctx, pack, nil, "index-pack", "--stdin"); err != nil {
		return fmt.Errorf("load the base: %w", err)
	}
	parents, err := r.parentsOf(oidOf(base))
	if err != nil {
		return err
	}
	r.made.Store(oidOf(base), true)
	if !slices.ContainsFunc(parents, func(parent string) bool { return !r.objects.has(oidOf(parent)) }) {
		return nil
	}
	r.shallow += base + "\n"
	return os.WriteFile(filepath.Join(r.gitDir(), "shallow"), []byte(r.shallow), 0o644)
}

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
	_, err = r.source.git.output(ctx, "branch", "--force", "--no-track", "--", branch, commit)
	return err
}

// knownToSource returns the nearest ancestor that the source has, or "" if the whole line is new.
func (r *Repo) knownToSource(ctx context.Context, commit string) (string, error) {
	for {
		if _, made := r.made.Load(oidOf(commit)); !made {
			return commit, nil
		}
		if strings.Contains(r.shallow, commit) {
			if _, err := r.source.Resolve(ctx, commit); err != nil {
				return "", preflightf("this repository lacks the history of commit %s, where the run began: fetch it", commit)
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
