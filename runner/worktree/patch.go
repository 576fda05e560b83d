package worktree

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
)

// endOfPatch is echoed by diff-tree, as is any line that is not an id. No line of a patch starts like it.
const endOfPatch = "#end\n"

func diffTree(args ...string) []string {
	return append([]string{"diff-tree", "-r", "--patch", "--binary", "--full-index", "--no-renames"}, args...)
}

func newDiffer(g git) *server { return &server{git: g, args: diffTree("--stdin")} }

// WritePatch writes the change in the form of `git diff --binary --full-index`, without renames.
// The opaque files come last, and as binary ones.
func (r *Repo) WritePatch(ctx context.Context, fromTree, toTree string, w io.Writer, opaque ...string) error {
	rest, err := r.Overlay(ctx, toTree, fromTree, opaque)
	if err != nil {
		return err
	}
	if err := r.writePatch(ctx, fromTree, rest, w); err != nil || rest == toTree {
		return err
	}
	allBinary := r.git.with("GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=diff.omk.binary", "GIT_CONFIG_VALUE_0=true")
	return allBinary.stream(ctx, nil, w, diffTree(rest, toTree)...)
}

func (r *Repo) writePatch(ctx context.Context, fromTree, toTree string, w io.Writer) error {
	// Git passes over a tree that it cannot read, which would look like no change.
	if changes, err := r.changes(fromTree, toTree); err != nil || len(changes) == 0 {
		return err
	}
	pair := fromTree + " " + toTree + "\n"
	return r.differ.ask(ctx, pair+endOfPatch, func(answers *bufio.Reader) error {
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
	root, err := r.objects.root(tree)
	if err != nil {
		return "", err
	}
	buffered := bufio.NewReader(patch)
	if _, err := buffered.Peek(1); errors.Is(err, io.EOF) {
		return tree, nil
	} else if err != nil {
		return "", fmt.Errorf("read the patch: %w", err)
	}
	before, err := r.objects.index(nil, root, nil)
	if err != nil {
		return "", err
	}
	after, err := r.patchIndex(ctx, before, buffered)
	if err != nil {
		return "", err
	}
	old, oldErr := r.objects.parseIndex(before)
	patched, patchedErr := r.objects.parseIndex(after)
	if err := errors.Join(oldErr, patchedErr); err != nil {
		return "", err
	}
	id, err := r.objects.edit(root, editsBetween(old, patched))
	return id.String(), err
}

func (r *Repo) patchIndex(ctx context.Context, index []byte, patch io.Reader) ([]byte, error) {
	file, err := os.CreateTemp(r.dir, "index")
	if err != nil {
		return nil, err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(index)
	if err := errors.Join(err, file.Close()); err != nil {
		return nil, err
	}
	if err := r.git.with("GIT_INDEX_FILE="+file.Name()).stream(ctx, patch, nil, "apply", "--cached", "--whitespace=nowarn"); err != nil {
		return nil, err
	}
	return os.ReadFile(file.Name())
}

// editsBetween compares two lists of files that are sorted by path.
func editsBetween(from, to []namedEntry) edits {
	wanted := edits{}
	for len(from)+len(to) > 0 {
		switch order := compareFirst(from, to); {
		case order < 0:
			wanted[from[0].name], from = entry{}, from[1:]
		case order > 0:
			wanted[to[0].name], to = to[0].entry, to[1:]
		default:
			if from[0] != to[0] {
				wanted[to[0].name] = to[0].entry
			}
			from, to = from[1:], to[1:]
		}
	}
	return wanted
}
