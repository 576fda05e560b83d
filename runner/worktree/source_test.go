package worktree

import (
	"bytes"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"omk-ci/evidence/record"
)

func TestFindNamesWhatIsMissing(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(dir))
	_, err := Find(t.Context(), dir)
	refused(t, err, record.ClassPreflight, "not in a git repository")
	sh(t, dir, "git init -q")
	_, err = Find(t.Context(), dir)
	refused(t, err, record.ClassPreflight, "no commit")
	if os.Getuid() == 0 {
		sh(t, dir, commitAll+"chown -R 12345 .")
		_, err = Find(t.Context(), dir)
		refused(t, err, record.ClassPreflight, "safe.directory")
	}
	t.Setenv("PATH", dir)
	_, err = Find(t.Context(), dir)
	refused(t, err, record.ClassPreflight, "not on PATH")
}

func TestGitGetsNoSecretAndNoOtherRepository(t *testing.T) {
	dir := project(t, "touch a")
	t.Setenv("KIMI_API_KEY", "sk-secret")
	t.Setenv("GIT_DIR", t.TempDir())
	r := start(t, dir)
	for _, g := range []git{r.git, r.source.git} {
		if env := must(g.output(t.Context(), "-c", "alias.env=!env", "env")); strings.Contains(env, "sk-secret") {
			t.Fatal(env)
		}
	}
}

func TestEveryKindOfCloneWorks(t *testing.T) {
	t.Parallel()
	origin := project(t, "git config uploadpack.allowFilter true; mkdir sub; echo old >sub/a"+commitAll+"seq 9 >sub/a")
	for name, script := range map[string]string{
		"shallow and detached": `git clone -q --depth 1 "file://$ORIGIN" c; git -C c checkout -q --detach`,
		"partial":              `git clone -q --filter=blob:none "file://$ORIGIN" c`,
		"borrowing":            `git clone -q --shared "$ORIGIN" c`,
		"linked worktree":      `git clone -q "$ORIGIN" main; git -C main worktree add -q ../c`,
		"autocrlf":             `git clone -q -c core.autocrlf=true "$ORIGIN" c`,
		"sparse":               `git clone -q --sparse "$ORIGIN" c; mkdir c/sub`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ctx, dir := t.Context(), filepath.Join(t.TempDir(), "odd: [name]")
			sh(t, "", "mkdir '"+dir+"'; cd '"+dir+"'; ORIGIN='"+origin+"'; "+script)
			r := start(t, filepath.Join(dir, "c", "sub"))
			equal(t, len(must(r.source.Dirty(ctx))), 0)
			equal(t, must(r.SnapshotSource(ctx, r.tree)), r.tree)
			equal(t, must(r.source.Parents(ctx, r.base))[0], sh(t, origin, "git rev-parse HEAD^"))

			ours, theirs := r.work(t, "git log; git diff --exit-code; echo 10 >>sub/a"), r.work(t, "seq 0 9 >sub/a")
			merged, _, err := r.Merge(ctx, r.tree, ours, theirs)
			check(t, err)
			commit := r.commitTree(t, merged)
			check(t, r.Publish(ctx, commit, "omk/1/result"))
			equal(t, sh(t, r.source.Top, "git fsck --no-dangling; git show omk/1/result:sub/a | xargs"), "0 1 2 3 4 5 6 7 8 9 10")
			equal(t, must(r.source.MergeBase(ctx, "HEAD", commit)), r.base)
			equal(t, maps.Equal(must(r.source.Branches(ctx, "omk/")), map[string]string{"omk/1/result": commit}), true)
			check(t, r.source.DeleteBranch(ctx, "omk/1/result"))
			check(t, r.source.DeleteBranch(ctx, "omk/1/result"))
			equal(t, len(must(r.source.Branches(ctx, "omk/"))), 0)
		})
	}

	dir := t.TempDir()
	sh(t, dir, "git clone -q --filter=blob:none 'file://"+origin+"' .")
	source := must(Find(t.Context(), dir))
	_, err := Create(t.Context(), Options{Dir: t.TempDir(), Source: source, Base: must(source.Resolve(t.Context(), "HEAD^"))})
	refused(t, err, record.ClassPreflight, "partial clone")
	_, err = source.Resolve(t.Context(), "--all")
	refused(t, err, record.ClassPreflight, "names no commit")
}

func TestUncommittedWorkIsTakenWithoutTouchingTheCheckout(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	dir := project(t, `printf '*.log\n.omk/runs/\n' >.gitignore; echo '*.txt text eol=crlf' >.gitattributes; printf 'a\r\n' | tee {a,same}.txt gone 'b c'`)
	sh(t, dir, `printf 'b\r\n' >a.txt; rm gone; chmod +x 'b c'; touch same.txt new x.log forced.log; git add -f forced.log
		mkdir -p .omk/runs/1 __pycache__; touch .omk/runs/1/state.json __pycache__/x`)
	const state = "find . -type f | sort | xargs -I{} cksum {}"
	before := sh(t, dir, state)
	r := start(t, dir)
	equal(t, strings.Join(must(r.source.Dirty(ctx)), ","), "a.txt,b c,forced.log,gone")
	tree := must(r.SnapshotSource(ctx, r.tree))
	equal(t, r.changed(t, tree), "modified a.txt, modified b c, added forced.log, deleted gone, added new")
	equal(t, string(must(fs.ReadFile(r.Files(tree), "a.txt"))), "b\n")
	equal(t, sh(t, dir, state), before)

	// A resumed run has that base only in its pack.
	base := r.commitTree(t, tree)
	var pack bytes.Buffer
	check(t, r.WriteBase(ctx, base, &pack))
	resumed := create(t, Options{Source: r.source, Base: base, Pack: bytes.NewReader(pack.Bytes())})
	check(t, resumed.Publish(ctx, resumed.commitTree(t, resumed.work(t, "touch more")), "result"))
	equal(t, sh(t, dir, "git fsck --no-dangling; git rev-list --count result"), "3")

	elsewhere := create(t, Options{Source: must(Find(ctx, project(t, "touch other"))), Base: base, Pack: &pack})
	refused(t, elsewhere.Publish(ctx, elsewhere.commitTree(t, tree), "result"), record.ClassPreflight, "lacks the history")

	sh(t, dir, "git init -q nested; cd nested"+commitAll)
	_, err := r.SnapshotSource(ctx, r.tree)
	refused(t, err, record.ClassPreflight, "nested is a repository")
}

func TestPublishLeavesACheckedOutBranchAlone(t *testing.T) {
	t.Parallel()
	r := start(t, project(t, "touch a"))
	if r.Publish(t.Context(), r.commitTree(t, r.tree), "main") == nil {
		t.Fatal("the user's HEAD moved")
	}
}

func TestASubmoduleIsThereButCannotChange(t *testing.T) {
	t.Parallel()
	library := project(t, "echo code >code; echo '*.o' >.gitignore")
	dir := project(t, "git -c protocol.file.allow=always submodule add -q '"+library+"' lib")
	r := start(t, dir)
	copied := r.work(t, `test -z "$(git status --porcelain)"; cp lib/code copy; touch lib/code lib/code.o`)
	equal(t, r.changed(t, copied), "added copy")
	check(t, r.Publish(t.Context(), r.commitTree(t, copied), "result"))
	equal(t, sh(t, dir, "git show result:copy"), "code")
	equal(t, r.changed(t, r.work(t, "rm -r lib .gitmodules")), "deleted .gitmodules, deleted lib")
	for _, script := range []string{"echo x >lib/code", "touch lib/new", "rm lib/code", "rm -r lib"} {
		slot := r.slot(t)
		sh(t, slot.Dir(), script)
		_, err := slot.Snapshot(t.Context())
		refused(t, err, record.ClassGate, "submodule lib")
		slot.Release()
	}

	var pack bytes.Buffer
	check(t, r.WriteBase(t.Context(), r.base, &pack))
	equal(t, sh(t, create(t, Options{Base: r.base, Pack: &pack}).slot(t).Dir(), "cat lib/code"), "code")

	sh(t, dir, "echo x >lib/code")
	_, err := r.SnapshotSource(t.Context(), r.tree)
	refused(t, err, record.ClassPreflight, "submodule lib")

	plain := t.TempDir()
	sh(t, plain, "git clone -q '"+dir+"' .")
	equal(t, sh(t, start(t, plain).slot(t).Dir(), "find lib"), "lib")
}

func TestLFSFilesHaveTheirContent(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("git-lfs"); err != nil && os.Getenv("CI") != "true" {
		t.Skip(err)
	}
	r := start(t, project(t, "git lfs install --local --skip-repo; git lfs track '*.bin'; echo large >a.bin"))
	equal(t, strings.HasPrefix(string(must(fs.ReadFile(r.Files(r.tree), "a.bin"))), lfsVersion), true)
	equal(t, r.work(t, `test "$(cat a.bin)" = large; test -z "$(git status --porcelain)"; touch a.bin`), r.tree)
	equal(t, string(must(fs.ReadFile(r.Files(r.work(t, "echo other >a.bin")), "a.bin"))), "other\n")

	sh(t, r.source.Top, "echo uncommitted >a.bin")
	equal(t, strings.Join(must(r.source.Dirty(t.Context())), ","), "a.bin")
	dirty := must(r.SnapshotSource(t.Context(), r.tree))
	equal(t, sh(t, must(r.Acquire(t.Context(), Checkout{Tree: dirty})).Dir(), "cat a.bin"), "uncommitted")
	equal(t, sh(t, r.source.Top, "ls"), "a.bin")
}
