package worktree

import (
	"strings"
	"testing"
)

// everything prints all that a slot's files and git can tell.
const everything = "find . -name .git -prune -o -print; grep -r '' .  --exclude-dir=.git; git cat-file --batch-all-objects --batch; git ls-files; git status --porcelain"

func TestHiddenFilesReachOnlyTheSlotThatRevealsThem(t *testing.T) {
	t.Parallel()
	dir := project(t, "echo secret-history >a"+commitAll+`mkdir -p t/secret many; echo secret-1 >t/secret/x; echo secret-2 >t/secret.golden
		echo open >t/open; echo a >a; for i in $(seq 70); do echo $i >many/$i; done`)
	sh(t, dir, "echo secret-later >a"+commitAll+"git gc -q; git checkout -q HEAD^")
	r := start(t, dir)
	r.Hide([]string{"t/secret", "**/*.golden"})
	sealed := func(slot *Slot) {
		t.Helper()
		if out := sh(t, slot.Dir(), everything+"; git fsck"); strings.Contains(out, "secret") || !strings.Contains(out, "t/open") {
			t.Fatalf("the slot shows:\n%s", out)
		}
		equal(t, strings.Join(slot.Readable(), " "), sh(t, slot.Dir(), "cat .git/objects/info/alternates"))
	}
	slot := r.slot(t)
	sealed(slot)

	check(t, slot.Switch(t.Context(), Checkout{Tree: r.tree, Head: r.base, Reveal: []string{"t/secret"}, Layer: "k"}))
	equal(t, sh(t, slot.Dir(), "ls t | xargs; cp t/secret/x copy; git add -A; cat copy"), "open secret\nsecret-1")
	check(t, slot.KeepLayer("k"))
	check(t, slot.Switch(t.Context(), Checkout{Tree: r.tree, Head: r.base, Layer: "k"}))
	sealed(slot)
	slot.Release()

	for script, want := range map[string]string{
		"mkdir t/secret; echo mine | tee t/secret/{x,y} t/secret.golden n.golden n": "added n",
		"rm -r t":               "deleted t/open",
		"rm -r t; echo file >t": "deleted t/open",
		"mkdir t/secret.golden; touch t/secret.golden/x": "",
	} {
		equal(t, r.changed(t, r.work(t, script)), want)
	}

	next := r.work(t, "echo n >n")
	sealed(must(r.Acquire(t.Context(), Checkout{Tree: next, Head: r.commitTree(t, next)})))
}
