package markdown_test

import (
	"strings"
	"testing"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"

	"omk-ci/reporters/internal/sample"
	"omk-ci/reporters/markdown"
)

func whole(t *testing.T, run sample.Run) string {
	t.Helper()
	var out strings.Builder
	if err := markdown.Write(&out, run.Record, run.Files); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func goalAndPlan(t *testing.T, run sample.Run) string {
	t.Helper()
	var out strings.Builder
	if err := markdown.WriteGoal(&out, run.Record, nil); err != nil {
		t.Fatal(err)
	}
	if err := markdown.WritePlan(&out, run.Record, nil); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestGolden(t *testing.T) {
	for _, run := range sample.All() {
		sample.Golden(t, run.Name+".md", whole(t, run))
	}
	sample.Golden(t, "goal-and-plan.md", goalAndPlan(t, sample.Passed()))
}

// requireOnlyText parses as GitHub does, and fails on all that our own markup never makes.
func requireOnlyText(t *testing.T, document string) {
	t.Helper()
	if strings.Contains(document, "<!--") {
		t.Fatalf("a comment marker in:\n%s", document)
	}
	source := []byte(document)
	root := parser.New(parser.WithExtensions(extension.NewGFMParser())).Parse(source)
	_ = ast.Walk(root, func(node ast.Node, _ bool) (ast.WalkStatus, error) {
		switch node := node.(type) {
		case *ast.CodeSpan:
			return ast.WalkSkipChildren, nil
		case *ast.Link, *ast.AutoLink, *ast.Image, *ast.RawHTML, *ast.HTMLBlock, *ast.Blockquote:
			t.Fatalf("a %s in:\n%s", node.Kind(), document)
		case *ast.Text:
			if value := node.Value.Str(source); strings.ContainsAny(value, "@#<`") || strings.Contains(value, "GH-26") {
				t.Fatalf("%q is outside code in:\n%s", value, document)
			}
		}
		return ast.WalkContinue, nil
	})
}

func FuzzUntrustedTextStaysText(f *testing.F) {
	f.Add(sample.Markup)
	for word := range strings.FieldsSeq(sample.Markup) {
		f.Add(word + " @octocat " + word)
	}
	f.Fuzz(func(t *testing.T, text string) {
		run := sample.Hostile(text)
		requireOnlyText(t, whole(t, run))
		requireOnlyText(t, goalAndPlan(t, run))
	})
}

func TestFitKeepsVerdictAndReplayAtEverySize(t *testing.T) {
	for _, run := range []sample.Run{sample.Passed(), sample.Large(400, 100), sample.Hostile(strings.Repeat(sample.Markup, 9))} {
		for limit := 150; limit < 40_000; limit *= 3 {
			got := markdown.Fit(run.Record, run.Files, limit)
			first, _, _ := strings.Cut(got, "\n")
			if len(got) > limit || !strings.Contains(strings.ToLower(first), string(run.Record.Verdict)) || !strings.Contains(got, "--digest "+run.Record.Digest) {
				t.Fatalf("%s in %d bytes:\n%s", run.Name, limit, got)
			}
			requireOnlyText(t, got)
		}
	}
}

func TestFitDropsPassedTasksBeforeFailedOnes(t *testing.T) {
	run := sample.Large(400, 100)
	got := markdown.Fit(run.Record, run.Files, 4000)
	if !strings.Contains(got, "T0400") || strings.Contains(got, "T0399") || !strings.Contains(got, "And 390 more") {
		t.Errorf("got:\n%s", got)
	}
	if all := whole(t, run); markdown.Fit(run.Record, run.Files, len(all)) != all || strings.Contains(all, "mermaid") {
		t.Error("a summary that fits must stay whole, and a huge graph must be left out")
	}
}
