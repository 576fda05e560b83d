package worktree

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestAttributesAgreeWithGit(t *testing.T) {
	t.Parallel()
	dir := project(t, "mkdir 'd[1]'; touch 'd[1]/keep'")
	r := start(t, dir)
	paths := []string{"a.bat", "a b.bat", "x", "{x,y}", "d[1]/a.bat", "d[1]/x", "d[1]/x/y", "x/d[1]/A.BAT", "d1/a.txt"}
	patterns := rapid.SampledFrom([]string{"*", "*.bat", "/*.bat", "*.[bB][aA][tT]", "x", "x/", "x/**", "**/x", "/x/*/*", `d\[1]/*`,
		"d?/*", "{x,y}", `"a b.bat"`, "!x", "#x", "[!a]*", "**"})
	settings := rapid.SampledFrom([]string{"text", "-text", "!text", "text=auto", "binary", "eol=crlf", "text\teol=lf", "text -text"})
	line := rapid.Custom(func(t *rapid.T) string {
		return patterns.Draw(t, "pattern") + " " + settings.Draw(t, "settings") + rapid.SampledFrom([]string{"\n", "\r\n", "\n\n  "}).Draw(t, "end")
	})
	rapid.Check(t, func(t *rapid.T) {
		files := map[string][]byte{}
		for _, name := range []string{".gitattributes", "d[1]/.gitattributes"} {
			files[name] = []byte(strings.Join(rapid.SliceOfN(line, 1, 4).Draw(t, name), ""))
			check(t, os.WriteFile(filepath.Join(dir, name), files[name], 0o644))
		}
		ours := attributes{files: treeFS{r.Repo, must(r.WriteFiles(t.Context(), r.tree, files))}}
		answers := records(must(r.source.git.output(t.Context(), append([]string{"check-attr", "-z", "text", "eol", "--"}, paths...)...)))
		for ; len(answers) > 0; answers = answers[3:] {
			equal(t, answers[0]+" "+ours.value(answers[0], answers[1]), answers[0]+" "+answers[2])
		}
	})
}

func TestLineEndsFollowTheAttributes(t *testing.T) {
	t.Parallel()
	dir := project(t, `printf 'a\r\nb\n' >mixed.bat`+commitAll+`printf '* text=auto\n*.bat eol=crlf\n*.raw -text\n' >.gitattributes
		seq 100000 >long.bat; printf 'a\n\0' >binary.bat; echo a >plain`)
	r := start(t, dir)
	r.FollowAttributes(r.tree)
	slot := r.slot(t)
	sh(t, dir, "rm *.bat; git checkout -q .")
	sh(t, slot.Dir(), "diff -r -x .git . "+dir)
	slot.Release()

	equal(t, r.work(t, "touch *; git diff --exit-code"), r.tree)
	tree := r.work(t, `printf 'c\r\n' | tee -a long.bat mixed.bat plain new new.raw; printf 'a\rb\r\n' >lone; : >.gitattributes`)
	for name, want := range map[string]string{
		"long.bat": sh(t, dir, "seq 100000") + "\nc\n", "mixed.bat": "a\r\nb\nc\r\n", "plain": "a\nc\n", "new": "c\n", "new.raw": "c\r\n", "lone": "a\rb\r\n",
	} {
		equal(t, string(must(fs.ReadFile(r.Files(tree), name))), want)
	}
	var patch bytes.Buffer
	check(t, r.WritePatch(t.Context(), r.tree, tree, &patch))
	equal(t, must(r.ApplyPatch(t.Context(), r.tree, &patch)), tree)
}
