package worktree

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"omk-ci/evidence/record"
)

func TestMain(m *testing.M) {
	os.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	os.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	if os.Getenv("RAPID_SEED") == "" {
		_ = flag.Set("rapid.seed", "1") // a fixed flag and value
	}
	m.Run()
}

// tester is what testing.TB and rapid.T share.
type tester interface {
	Helper()
	Fatalf(format string, args ...any)
	Context() context.Context
}

// must ends the test by a panic, which shows the line, since it cannot also take t.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t tester, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

func equal[T comparable](t tester, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("got  %#v\nwant %#v", got, want)
	}
}

func refused(t tester, err error, class record.Class, cause string) {
	t.Helper()
	if failure, ok := errors.AsType[*record.Failure](err); !ok || failure.Class != class || !strings.Contains(failure.Cause, cause) {
		t.Fatalf("got %v, want a %s failure that says %q", err, class, cause)
	}
}

// sh runs a script as a user or a worker would, and returns its output.
func sh(t tester, dir, script string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "bash", "-ec", script)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s\n%s%v", script, out, err)
	}
	return strings.TrimSpace(string(out))
}

// commitAll leaves the repository without an identity, as on a CI runner.
const commitAll = "\ngit add -A; git -c user.name=u -c user.email=u@example.com commit -q --allow-empty -m work\n"

// project makes a repository with one commit of what the script writes.
func project(t testing.TB, script string) string {
	t.Helper()
	dir := must(filepath.EvalSymlinks(t.TempDir()))
	sh(t, dir, "git init -q --template= -b main\n"+script+commitAll)
	return dir
}

// run is a private repository on a project's HEAD.
type run struct {
	*Repo
	base, tree string
}

func start(t testing.TB, dir string) run {
	t.Helper()
	source := must(Find(t.Context(), dir))
	return create(t, Options{Source: source, Base: must(source.Resolve(t.Context(), "HEAD"))})
}

func create(t testing.TB, options Options) run {
	t.Helper()
	options.Dir = filepath.Join(cmp.Or(options.Dir, t.TempDir()), "private")
	repo := must(Create(t.Context(), options))
	t.Cleanup(func() {
		check(t, repo.Close())
		if _, err := os.Lstat(options.Dir); err == nil {
			t.Error("Close left the folder")
		}
	})
	return run{repo, options.Base, must(repo.TreeOf(t.Context(), options.Base))}
}

func (r run) checkout() Checkout { return Checkout{Tree: r.tree, Head: r.base} }

func (r run) slot(t tester) *Slot { return must(r.Acquire(t.Context(), r.checkout())) }

// work returns the snapshot of a script that ran on the base.
func (r run) work(t tester, script string) string {
	t.Helper()
	slot := r.slot(t)
	defer slot.Release()
	sh(t, slot.Dir(), script)
	return must(slot.Snapshot(t.Context()))
}

// changed lists what differs from the base, as "added a, deleted b".
func (r run) changed(t tester, tree string) string {
	var words []string
	for _, c := range must(r.Changes(t.Context(), r.tree, tree)) {
		words = append(words, fmt.Sprint(c.Kind, " ", c.Path))
	}
	return strings.Join(words, ", ")
}

func (r run) commitTree(t tester, tree string) string {
	return must(r.Commit(t.Context(), tree, r.base, "Work", time.Unix(1e9, 0)))
}

// contents maps every path but the top .git to its mode and content.
func contents(t tester, files fs.FS) map[string]string {
	t.Helper()
	found := map[string]string{}
	check(t, fs.WalkDir(files, ".", func(name string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case name == ".git":
			return fs.SkipDir
		case d.Type() == fs.ModeSymlink:
			found[name] = "link " + must(fs.ReadLink(files, name))
		case d.Type().IsRegular():
			found[name] = fmt.Sprintf("%v %s", must(d.Info()).Mode()&^0o077, must(fs.ReadFile(files, name)))
		default:
			found[name] = (must(d.Info()).Mode() &^ 0o077).String()
		}
		return nil
	}))
	return found
}

// holds checks that a slot has exactly the files of a tree.
func holds(t tester, slot *Slot, tree string) {
	t.Helper()
	if got, want := contents(t, os.DirFS(slot.Dir())), contents(t, slot.repo.Files(tree)); !maps.Equal(got, want) {
		t.Fatalf("the slot holds %q\nthe tree holds %q", got, want)
	}
}
