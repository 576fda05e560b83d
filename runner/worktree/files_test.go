package worktree

import (
	"errors"
	"io/fs"
	"testing"
	"testing/fstest"
)

func TestFilesIsAFileSystem(t *testing.T) {
	t.Parallel()
	r := start(t, project(t, "mkdir -p d/e; echo x >d/e/x; echo y >d.y; ln -s ../d.y d/up"))
	check(t, fstest.TestFS(r.Files(r.tree), "d/e/x", "d.y", "d/up"))

	files := r.Files(r.work(t, "ln -s d/e short; ln -s short/../up via; ln -s /d.y absolute; ln -s ../work/d.y out; ln -s loop loop"))
	equal(t, string(must(fs.ReadFile(files, "short/x")))+string(must(fs.ReadFile(files, "via"))), "x\ny\n")
	for _, name := range []string{"absolute", "out", "loop", "d.y/z", "none"} {
		if _, err := files.Open(name); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s: %v", name, err)
		}
	}
	if _, err := r.Files("").Open("d.y"); err == nil || errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a wrong id reads as a tree: %v", err)
	}
}

func TestWriteFilesKeepsModesAndStaysInTheTree(t *testing.T) {
	t.Parallel()
	r := start(t, project(t, "touch run; chmod +x run"))
	tree := must(r.WriteFiles(t.Context(), r.tree, map[string][]byte{"run": []byte("x"), "./d/new": nil}))
	equal(t, tree, r.work(t, "printf x >run; mkdir d; touch d/new"))
	for _, name := range []string{"../x", "/x", ".git/config"} {
		if _, err := r.WriteFiles(t.Context(), r.tree, map[string][]byte{name: nil}); err == nil {
			t.Errorf("wrote %s", name)
		}
	}
}
