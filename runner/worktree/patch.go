package worktree

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// endOfPatch is echoed by diff-tree, as is any line that is not an id. No line of a patch starts like it.
const endOfPatch = "#end\n"

func newDiffer(g git) *server {
	return &server{git: g, args: []string{"diff-tree", "--stdin", "-r", "--patch", "--binary", "--full-index", "--no-renames"}}
}

// WritePatch writes the change in the form of `git diff --binary --full-index`, without renames.
func (r *Repo) WritePatch(_ context.Context, fromTree, toTree string, w io.Writer) error {
	// Git passes over a tree that it cannot read, which would look like no change.
	if changes, err := r.changes(fromTree, toTree); err != nil || len(changes) == 0 {
		return err
	}
	pair := fromTree + " " + toTree + "\n"
	return r.differ.ask(pair+endOfPatch, func(answers *bufio.Reader) error {
		if echo, err := answers.ReadString('\n'); err != nil || echo != pair {
			return errors.Join(errors.New("no patch came"), err)
		}
		out := bufio.NewWriter(w)
		for atStart := true; ; {
			piece, err := answers.ReadSlice('\n')
			if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
				return err
			}
			if atStart && string(piece) == endOfPatch {
				return out.Flush()
			}
			atStart = err == nil
			if _, err := out.Write(piece); err != nil {
				return err
			}
		}
	})
}

// ApplyPatch is the inverse of WritePatch.
func (r *Repo) ApplyPatch(ctx context.Context, tree string, patch io.Reader) (string, error) {
	if _, err := r.objects.root(tree); err != nil {
		return "", err
	}
	buffered := bufio.NewReader(patch)
	if _, err := buffered.Peek(1); errors.Is(err, io.EOF) {
		return tree, nil
	} else if err != nil {
		return "", fmt.Errorf("read the patch: %w", err)
	}
	scratch, err := os.MkdirTemp(r.dir, "index")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	g := r.git.with("GIT_INDEX_FILE=" + filepath.Join(scratch, "index"))
	if _, err := g.output(ctx, "read-tree", tree); err != nil {
		return "", err
	}
	if err := g.stream(ctx, buffered, nil, "apply", "--cached", "--whitespace=nowarn"); err != nil {
		return "", err
	}
	patched, err := g.output(ctx, "write-tree")
	if err != nil {
		return "", err
	}
	// The index also drops empty trees and mends old modes, which a snapshot leaves as they are.
	return r.rebuild(tree, patched, func(change) (bool, error) { return true, nil })
}
