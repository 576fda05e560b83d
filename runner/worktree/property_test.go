package worktree

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// somePath draws from few names, so that files, links and folders often take each other's place.
// They also sort differently as folders than as files.
func somePath(t *rapid.T) string {
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom([]string{"a", "a.b", "a0", "é \n\""}), 1, 3).Draw(t, "path"), "/")
}

// someEdit returns the tree after a few random edits. Every new content is one that only this side has.
func someEdit(t *rapid.T, r run, tree, side string) string {
	id := oidOf(tree)
	for range rapid.IntRange(0, 4).Draw(t, "edits") {
		var e entry
		path, content := somePath(t), rapid.SampledFrom([]string{"", "\n", "\r\n#end\n"}).Draw(t, "content")
		if e.mode = rapid.SampledFrom([]uint32{0, modeFile, modeExecutable, modeLink}).Draw(t, "mode"); e.exists() {
			if e.mode != modeLink && rapid.Bool().Draw(t, "binary") {
				content += "\x00\xff"
			}
			e.id = must(r.objects.putText("blob", side+path+content))
		}
		id = must(r.objects.edit(id, edits{path: e}))
	}
	return id.String()
}

func TestAMergeLosesNoEdit(t *testing.T) {
	t.Parallel()
	r := start(t, project(t, ""))
	rapid.Check(t, func(t *rapid.T) {
		base := someEdit(t, r, r.tree, "base")
		ours, theirs := someEdit(t, r, base, "ours"), someEdit(t, r, base, "theirs")
		merged, conflicts, err := r.Merge(t.Context(), base, ours, theirs)
		check(t, err)
		byGit, gitConflicts, err := r.mergeContent(t.Context(), oidOf(base), oidOf(ours), oidOf(theirs))
		check(t, err)
		equal(t, merged, byGit)
		equal(t, slices.Equal(conflicts, gitConflicts), true)
		if len(conflicts) > 0 {
			return
		}
		for _, c := range slices.Concat(must(r.changes(base, ours)), must(r.changes(base, theirs))) {
			if got := must(r.objects.find(oidOf(merged), c.path)); got.mode != modeTree && c.to.id != c.from.id {
				equal(t, got.id, c.to.id)
			} else if got.mode == modeTree {
				equal(t, c.to.exists(), false)
			}
		}
	})
}

func TestAPatchGivesBackItsTree(t *testing.T) {
	t.Parallel()
	r := start(t, project(t, ""))
	rapid.Check(t, func(t *rapid.T) {
		from := someEdit(t, r, r.tree, "from")
		to := someEdit(t, r, from, "to")
		var patch bytes.Buffer
		check(t, r.WritePatch(t.Context(), from, to, &patch))
		equal(t, must(r.ApplyPatch(t.Context(), from, &patch)), to)

		var paths []string
		for _, c := range must(r.Changes(t.Context(), from, to)) {
			paths = append(paths, c.Path)
		}
		equal(t, slices.IsSorted(paths), true)
		equal(t, must(r.Overlay(t.Context(), from, to, paths)), to)
	})
}

func TestASnapshotKeepsAndAResetUndoesAnyWork(t *testing.T) {
	t.Parallel()
	r := start(t, project(t, ""))
	rapid.Check(t, func(t *rapid.T) {
		tree := someEdit(t, r, someEdit(t, r, r.tree, "one"), "two")
		slot := must(r.Acquire(t.Context(), Checkout{Tree: tree}))
		defer slot.Release()
		holds(t, slot, tree)

		root := must(os.OpenRoot(slot.Dir()))
		defer root.Close()
		for range rapid.IntRange(0, 6).Draw(t, "steps") {
			// Many steps fail, as on a path that does not exist. The rest is the work.
			path, other := somePath(t), somePath(t)
			_ = rapid.SampledFrom([]func() error{
				func() error { return root.RemoveAll(path) },
				func() error { return root.MkdirAll(path, 0o700) },
				func() error { return root.WriteFile(path, []byte(other), 0o600) },
				func() error { return root.Chmod(path, 0o700) },
				func() error { return root.Symlink(other, path) },
				func() error { return root.Link(other, path) },
				func() error { return root.Rename(other, path) },
			}).Draw(t, "step")()
		}
		got, want := contents(t, r.Files(must(slot.Snapshot(t.Context())))), contents(t, root.FS())
		for path, content := range want {
			if info := must(os.Lstat(filepath.Join(slot.Dir(), path))); !info.IsDir() {
				equal(t, got[path], content)
			}
		}
		for path := range got {
			must(fs.Lstat(root.FS(), path))
		}
	})
}

func TestASnapshotIgnoresWhatGitIgnores(t *testing.T) {
	t.Parallel()
	r := start(t, project(t, ""))
	piece := rapid.SampledFrom([]string{"a", "a", "b", ".", "0", "*", "**/", "?", "/", "[ab]", "[!]a]", "[", `\`, " ", "!", "#", "\n", "\r\n", "\uFEFF"})
	rapid.Check(t, func(t *rapid.T) {
		slot := r.slot(t)
		defer slot.Release()
		name, rules := somePath(t), strings.Join(rapid.SliceOfN(piece, 1, 4).Draw(t, "rules"), "")
		check(t, os.MkdirAll(filepath.Dir(filepath.Join(slot.Dir(), name)), 0o755))
		check(t, os.WriteFile(filepath.Join(slot.Dir(), name), nil, 0o644))
		check(t, os.WriteFile(filepath.Join(slot.Dir(), ".gitignore"), []byte(rules), 0o644))
		equal(t, must(slot.Snapshot(t.Context())), sh(t, slot.Dir(), "git add -A; git write-tree"))
	})
}

func FuzzParseTree(f *testing.F) {
	id := strings.Repeat("i", 20)
	for _, seed := range []string{"100664 b\x00" + id + "40000 a\x00" + id, "40000 ..\x00" + id, "40000 .Git\x00" + id, "100644 a/b\x00" + id, "1 a"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data string) {
		entries, _ := parseTree(data, len(id))
		for _, e := range entries {
			if !filepath.IsLocal(e.name) || filepath.Base(e.name) != e.name || strings.EqualFold(e.name, ".git") || !e.exists() {
				t.Fatalf("accepted %q", e.name)
			}
		}
	})
}
