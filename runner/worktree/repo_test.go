package worktree

import (
	"bytes"
	"strings"
	"testing"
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
