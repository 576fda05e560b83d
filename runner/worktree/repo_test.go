package worktree

import (
	"bytes"
	"context"
	"io"
	"runtime"
	"strings"
	"testing"
	"time"
)

func TestATaskFromCheckoutToBranch(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		t.Run(format, func(t *testing.T) {
			t.Parallel()
			ctx := t.Context()
			dir := project(t, "rm -rf .git; git init -q --object-format="+format+"; echo first >old"+commitAll+
				"mkdir src; seq 9 >src/a; echo b >src.b; echo '*.log' >.gitignore")
			sh(t, dir, `printf '#!/bin/sh\ntouch hooked\n' >.git/hooks/reference-transaction; chmod +x .git/hooks/*`)
			r := start(t, dir)

			ours := r.work(t, `test -z "$(git status --porcelain)"; git diff-index --quiet HEAD; test $(git log --oneline | wc -l) = 2
				sed -i.log s/1/one/ src/a; git rm -q old; git commit -qam mine; git fsck; echo new >new`)
			equal(t, r.changed(t, ours), "added new, deleted old, modified src/a")
			theirs := r.work(t, `test -z "$(git status --porcelain)"; sed -i.log s/9/nine/ src/a`)
			merged, conflicts, err := r.Merge(ctx, r.tree, ours, theirs)
			check(t, err)
			equal(t, len(conflicts), 0)

			commit := r.commitTree(t, merged)
			check(t, r.Publish(ctx, commit, "omk/1/result"))
			equal(t, sh(t, dir, "git fsck --strict --no-dangling; git status --porcelain; git show omk/1/result:src/a | xargs"), "one 2 3 4 5 6 7 8 nine")

			var pack, patch bytes.Buffer
			check(t, r.WriteBase(ctx, r.base, &pack))
			check(t, r.WritePatch(ctx, r.tree, merged, &patch))
			equal(t, strings.TrimSpace(patch.String()), sh(t, dir, "git diff --binary --full-index --no-renames HEAD omk/1/result"))
			replay := create(t, Options{Base: r.base, Pack: &pack})
			equal(t, replay.commitTree(t, must(replay.ApplyPatch(ctx, replay.tree, &patch))), commit)
			equal(t, sh(t, replay.slot(t).Dir(), "git log --oneline | wc -l"), "1")
		})
	}
}

func TestASlotThatIsWaitedForComesClean(t *testing.T) {
	t.Parallel()
	for name, snapshotFirst := range map[string]bool{"snapshot before the wait": true, "snapshot during the wait": false} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := start(t, project(t, "echo kept >a; echo kept >b"))
			held := r.slot(t)
			r.pool.made, r.pool.patience = runtime.NumCPU(), time.Hour
			sh(t, held.Dir(), "echo edit >a; echo new >c")
			if snapshotFirst {
				must(held.Snapshot(t.Context()))
			}
			sh(t, held.Dir(), "chmod +x b") // as any other sandboxed process can
			next := make(chan *Slot)
			go func() { next <- r.slot(t) }()
			for queued := 0; queued == 0; runtime.Gosched() {
				r.pool.mu.Lock()
				queued = len(r.pool.waiting)
				r.pool.mu.Unlock()
			}
			if !snapshotFirst {
				must(held.Snapshot(t.Context()))
			}
			held.Release()
			equal(t, <-next, held)
			holds(t, held, r.tree)
		})
	}
}

func TestSlotsOutnumberCoresWhenAllAreHeld(t *testing.T) {
	t.Parallel()
	r, dirs := start(t, project(t, "echo kept >a")), map[string]bool{}
	for range runtime.NumCPU() + 2 {
		dirs[r.slot(t).Dir()] = true
	}
	equal(t, len(dirs), runtime.NumCPU()+2)
}

// stopper cancels as the first bytes of a patch arrive.
type stopper struct{ cancel context.CancelFunc }

func (s stopper) Write(p []byte) (int, error) { s.cancel(); return len(p), nil }

func TestALongPatchCanBeCancelled(t *testing.T) {
	r := start(t, project(t, "echo a >a"))
	tree := r.work(t, "seq 500000 >long")
	ctx, cancel := context.WithCancel(t.Context())
	equal(t, r.WritePatch(ctx, r.tree, tree, stopper{cancel}), context.Canceled)
	check(t, r.WritePatch(t.Context(), r.tree, tree, io.Discard))
}
