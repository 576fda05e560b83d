package wording_test

import (
	"strings"
	"testing"
	"time"

	"omk-ci/evidence/plain"
	"omk-ci/evidence/record"
	"omk-ci/reporters/wording"
)

func TestWords(t *testing.T) {
	stopped := &record.Record{Verdict: record.VerdictCancelled, Run: record.RunInfo{ID: "a'; rm x"}}
	for _, c := range [][2]string{
		{wording.Duration(-time.Second), "0ms"},
		{wording.Duration(1500 * time.Millisecond), "1.5s"},
		{wording.Duration(59600 * time.Millisecond), "1m00s"},
		{wording.Duration(125 * time.Minute), "2h05m"},
		{wording.Number(1_002_003), "1,002,003"},
		{plain.List([]string{"a", "b", "c"}, 2, strings.ToUpper), "A, B and 1 more"},
		{wording.Disarm("std::vec\n \u200b::error::x ###[y]"), "std::vec\n \u200b: :error::x ### [y]"},
		{wording.Disarm(":::x"), ": ::x"},
		{wording.Cost(record.Usage{Input: 10}, &record.Prices{Input: 1}), "under $0.01"},
		{wording.Resume(stopped), `omk-ci run --resume 'a'\''; rm x'`},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestLineBoundsTextThatTakesNoColumns(t *testing.T) {
	if got := wording.Line("a"+strings.Repeat("\u0301", 1<<20), 80); len(got) > 1000 {
		t.Errorf("got %d bytes", len(got))
	}
}

func TestSubjectMentionsNobodyAndClosesNothing(t *testing.T) {
	if got := wording.Subject("Do [x] [skip ci] [CI Skip]"); got != "Do [x] (skip ci) (CI Skip)" {
		t.Errorf("got %q", got)
	}
	if got := wording.Subject("Fix #1, gh-2, GH#-3, a/b/pull/4, a/b/issues/5\nfor @you"); got != "Fix 1, gh 2, GH 3, a/b/pull 4, a/b/issues 5 for you" {
		t.Error(got)
	}
}
