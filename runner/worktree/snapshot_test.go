package worktree

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"

	"omk-ci/evidence/record"
)

const smallProject = `mkdir -p src vendor/node_modules; echo aaa >a; echo b >src/b; echo '*.tmp' >src/.gitignore
	echo kept >vendor/node_modules/kept; ln -s a link`

func TestSnapshotSeesTheFilesAndResetUndoesThem(t *testing.T) {
	t.Parallel()
	r := start(t, project(t, smallProject))
	for _, test := range []struct{ name, script, want string }{
		{"nothing", "touch a; chmod 400 src/b; mkdir empty", ""},
		{"same size and time", "touch -r a t; echo bbb >a; touch -r t a .git/index; rm t", "modified a"},
		{"git state", "git update-index --assume-unchanged a; echo x >a; echo n >.git/info/exclude; echo n >n; git checkout -qb other", "modified a, added n"},
		{"no .git", "rm -rf .git; echo x >a", "modified a"},
		{".git elsewhere", "rm -rf .git; echo 'gitdir: /nowhere' >.git", ""},
		{"filters", `git config filter.f.clean false; git config core.fsmonitor false; echo '* filter=f ident -diff' >.gitattributes; printf '$Id: x $\r\n' >a`,
			"added .gitattributes, modified a"},
		{"nested repositories", "git init -q sub; git init -q src; cd sub; echo x >x" + commitAll, "added sub/x"},
		{"FIFOs", "rm a; mkfifo a .gitignore .gitattributes; echo n >src/n", "deleted a, added src/n"},
		{"modes", "chmod +x a; mkdir -p n/m; echo x >n/m/x; chmod 0 n/m/x n/m; chmod 555 n; chmod 0 src .git .", "modified a, added n/m/x"},
		{"kinds", "rm -r a src link; mkdir a; echo x >a/x; ln -s vendor src; echo l >link",
			"deleted a, added a/x, modified link, added src, deleted src/.gitignore, deleted src/b"},
		{"moved folder", "mv src lib; mkdir src; cp lib/b src; rm lib/.gitignore", "added lib/b, deleted src/.gitignore"},
		{"ignored", "echo x | tee src/x.tmp x.tmp 'src/:!y' 'src/:!y.tmp'", "added src/:!y, added x.tmp"},
		{"new rules", "printf 'out/\\na\\n*.o\\n!k.o\\n' >.gitignore; mkdir -p out/d; touch out/d/x j.o k.o src/out; echo x >a",
			"added .gitignore, modified a, added k.o, added src/out"},
		{"linked rules", "echo '*' >rules; ln -s rules .gitignore", "added .gitignore, added rules"},
		{"droppings", "mkdir -p __pycache__ node_modules/m target src/target .venv; touch {__pycache__,node_modules/m,target,src/target,.venv,vendor/node_modules}/x y.pyc target/CACHEDIR.TAG .venv/pyvenv.cfg",
			"added src/target/x, added vendor/node_modules/x"},
		{"odd names", `touch -- -rf '*' 'a b' $'n\nl' 'q"' 文`, "added *, added -rf, added a b, added n\nl, added q\", added 文"},
	} {
		t.Run(test.name, func(t *testing.T) {
			tree := r.work(t, test.script)
			equal(t, r.changed(t, tree), test.want)

			var patch bytes.Buffer
			check(t, r.WritePatch(t.Context(), r.tree, tree, &patch))
			equal(t, must(r.ApplyPatch(t.Context(), r.tree, &patch)), tree)

			slot := must(r.Acquire(t.Context(), Checkout{Tree: tree, Head: r.commitTree(t, tree)}))
			defer slot.Release()
			holds(t, slot, tree)
			equal(t, sh(t, slot.Dir(), "git status --porcelain 2>/dev/null; git for-each-ref; git write-tree"), tree)
			equal(t, r.pool.made, 1)
		})
	}
}

func TestSnapshotRefusesWhatGitCannotStore(t *testing.T) {
	t.Parallel()
	r := start(t, project(t, smallProject))
	for script, cause := range map[string]string{
		"mkdir src/.GIT; touch src/.GIT/x":                  "src/.GIT/x",
		"touch 'git~1'":                                     "git~1",
		"ln -s a .gitmodules":                               ".gitmodules",
		"dd of=big bs=1 count=0 seek=2000000000 </dev/null": "1 GiB",
		`cd ..; rm -rf work; ln -s . work`:                  "worktree itself",
	} {
		slot := r.slot(t)
		holds(t, slot, r.tree)
		sh(t, slot.Dir(), script)
		_, err := slot.Snapshot(t.Context())
		refused(t, err, record.ClassGate, cause)
		slot.Release()
	}
	holds(t, r.slot(t), r.tree)
}

func TestAnEditThroughMmapIsSeenOnTmpfs(t *testing.T) {
	t.Parallel()
	memory, err := os.MkdirTemp("/dev/shm", "worktree")
	if err != nil {
		t.Skip("no tmpfs:", err)
	}
	t.Cleanup(func() { os.RemoveAll(memory) })
	onDisk := start(t, project(t, smallProject))
	r := create(t, Options{Dir: memory, Source: onDisk.source, Base: onDisk.base})
	slot := r.slot(t)

	file := must(os.OpenFile(filepath.Join(slot.Dir(), "a"), os.O_RDWR, 0))
	mapped := must(unix.Mmap(int(file.Fd()), 0, 4, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED))
	equal(t, string(mapped), "aaa\n") // after a read, the write causes no fault
	mapped[0] = 'b'
	check(t, unix.Munmap(mapped))
	check(t, file.Close())

	equal(t, r.changed(t, must(slot.Snapshot(t.Context()))), "modified a")
	check(t, slot.Switch(t.Context(), r.checkout()))
	holds(t, slot, r.tree)
}
