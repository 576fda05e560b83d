package excerpt_test

import (
	"io/fs"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"omk-ci/reporters/excerpt"
)

func folder(text string) fs.FS { return fstest.MapFS{"file": {Data: []byte(text)}} }

func TestReadCutsAtLineBreaks(t *testing.T) {
	got := excerpt.Read(folder("one\ntwo\nthree\nfour\nfive\n"), "file", 6, 7)
	if want := (excerpt.Excerpt{Head: "one\n", Tail: "five\n", Omitted: 15}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestTail(t *testing.T) {
	for text, want := range map[string][]string{
		"":                                   nil,
		"a\r\n  b\r\x1b[31mc\n\n":            {"  b", "c"},
		strings.Repeat("x\n", 1000) + "last": {"x", "last"},
		strings.Repeat("x", 1000) + "end\n":  {strings.Repeat("x", 396) + "end"},
	} {
		if got := excerpt.Tail(folder(text), "file", 2); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	for _, name := range []string{"", "missing", "../file"} {
		if got := excerpt.Tail(folder("text"), name, 2); got != nil {
			t.Errorf("%q gives %q", name, got)
		}
	}
}

var patch = "diff --git a/go.sum b/go.sum\n--- a/go.sum\n+++ b/go.sum\n@@ -1 +1 @@\n" + strings.Repeat("+hash\n", 100) +
	"diff --git a/a b/c.sql b/a b/c.sql\nnew file mode 100644\n@@ -1 +1 @@\n--- comment\n+x\r y\r\n" +
	"diff --git \"a/\\303\\251.png\" \"b/\\303\\251.png\"\ndeleted file mode 100644\nGIT binary patch\nliteral 0\n"

func TestReadPatchKeepsTheStartOfEachFile(t *testing.T) {
	want := excerpt.Patch{Files: []excerpt.FilePatch{
		{Path: "go.sum", Hunks: "@@ -1 +1 @@\n+hash\n+hash\n+hash\n+hash\n", Added: 100, OmittedLines: 96},
		{Path: "a b/c.sql", Note: "new", Hunks: "@@ -1 +1 @@\n--- comment\n+x␍ y\n", Added: 1, Removed: 1},
		{Path: "é.png", Note: "deleted binary"},
	}}
	if got := excerpt.ReadPatch(folder(patch), "file", 40, 1000); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if got := excerpt.ReadPatch(folder(patch), "file", 40, 100); len(got.Files) != 1 || got.MoreFiles != 2 {
		t.Errorf("past the budget: got %+v", got)
	}
}

func FuzzReadPatchKeepsToItsBudget(f *testing.F) {
	f.Add(patch)
	f.Add("diff --git \ndiff --git x\n@@ \n+" + strings.Repeat("x", 9000))
	f.Fuzz(func(t *testing.T, text string) {
		size := 0
		for _, file := range excerpt.ReadPatch(folder(text), "file", 100, 500).Files {
			size += len(file.Hunks)
		}
		if size > 3*500 { // a replacement character takes three bytes
			t.Errorf("kept %d bytes", size)
		}
	})
}
