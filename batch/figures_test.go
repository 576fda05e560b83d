package batch

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"omk-ci/evidence/record"
	"omk-ci/reporters"
)

// finished is a batch of that shard. Each variant is words for its cases, with a letter for each trial: pass, fail or error.
func finished(shard record.Shard, require record.Requirement, baseline *record.Batch, variants ...string) *record.Batch {
	verdicts := map[rune]record.Verdict{'p': record.VerdictPass, 'f': record.VerdictFail, 'e': record.VerdictError}
	b := &record.Batch{Format: record.Format, Shard: shard, Require: require, Trials: len(strings.Fields(variants[0])[0])}
	for i, cases := range variants {
		variant := &record.Variant{Name: fmt.Sprint("v", i)}
		for j, trials := range strings.Fields(cases) {
			c := &record.Case{ID: fmt.Sprint("c", j), Trials: []record.Trial{}}
			for k, letter := range trials {
				if owns(b, j*len(variants)+i, k+1) {
					setTrial(c, record.Trial{Number: k + 1, Verdict: verdicts[letter], Spent: record.Spending{Seconds: 0.1 * float64(k+j), USD: 0.01}})
				}
			}
			variant.Cases = append(variant.Cases, c)
		}
		b.Variants = append(b.Variants, variant)
	}
	attachBaseline(b, baseline)
	summarize(b)
	decide(b)
	return b
}

func TestVerdicts(t *testing.T) {
	rate := func(pass float64) record.Requirement { return record.Requirement{PassRate: &pass} }
	for _, c := range []struct {
		cases, baseline string
		require         record.Requirement
		want            record.Verdict
	}{
		{"pp pp", "", record.Requirement{}, record.VerdictPass},
		{"pp pf", "", record.Requirement{}, record.VerdictFail},
		{"ppppp ppppe", "", record.Requirement{}, record.VerdictError},
		{"ppppp ppppe", "", rate(1), record.VerdictPass},
		{"ppppp pppee", "", rate(0.5), record.VerdictError},
		{"ppppp pppee", "", record.Requirement{PassRate: new(1.0), MaxErrorRate: new(0.2)}, record.VerdictPass},
		{"ee", "", record.Requirement{PassRate: new(0.0), MaxErrorRate: new(1.0)}, record.VerdictError},
		{"pppppppfff ppppppppff pppppppppf", "", rate(0.8), record.VerdictPass},
		{"pppf", "", rate(0.8), record.VerdictFail},
		{"pf pf pf pf pf pf", "pp pp pp pp pp pp", rate(0), record.VerdictFail},
		{"pf pf pf pf pf pf", "ff ff ff ff ff ff", rate(0), record.VerdictPass},
		{"pf pf pf pf pf pf", "pp pp pp pp pp ee", rate(0), record.VerdictPass},
		{"fffff ppppp", "ppppp ppppp", rate(0), record.VerdictPass},
	} {
		var baseline *record.Batch
		if c.baseline != "" {
			baseline = finished(record.Shard{}, c.require, nil, c.baseline)
		}
		if got := finished(record.Shard{}, c.require, baseline, c.cases); got.Verdict != c.want {
			t.Errorf("%q against %q: %s (%s), want %s", c.cases, c.baseline, got.Verdict, got.Cause, c.want)
		}
	}
}

func TestMergedShardsEqualTheWholeBatch(t *testing.T) {
	root := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		pattern := fmt.Sprintf("([pppfe]{%d} ){%d}", rapid.IntRange(1, 4).Draw(t, "trials"), rapid.IntRange(1, 7).Draw(t, "cases"))
		variants := rapid.SliceOfN(rapid.StringMatching(pattern), 1, 3).Draw(t, "variants")
		require := record.Requirement{PassRate: new(0.5)}
		baseline := finished(record.Shard{}, require, nil, rapid.StringMatching(pattern).Draw(t, "baseline"))
		var files []string
		for shard := (record.Shard{Index: 1, Of: rapid.IntRange(1, 5).Draw(t, "shards")}); shard.Index <= shard.Of; shard.Index++ {
			var text strings.Builder
			files = slices.Insert(files, 0, filepath.Join(root, fmt.Sprint(shard.Index)))
			if err := reporters.WriteJSON(&text, finished(shard, require, baseline, variants...)); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(files[0], []byte(text.String()), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		merged, err := Merge(MergeOptions{Shards: files})
		if whole := finished(record.Shard{}, require, baseline, variants...); err != nil || !reflect.DeepEqual(merged.Batch, whole) {
			t.Fatalf("%v\nmerged %+v\nwhole  %+v", err, merged.Batch, whole)
		}
	})
}

func FuzzStoredResultsThatOpenAlsoRender(f *testing.F) {
	var seed strings.Builder
	if err := reporters.WriteJSON(&seed, finished(record.Shard{Index: 1, Of: 1}, record.Requirement{}, nil, "pf ee")); err != nil {
		f.Fatal(err)
	}
	f.Add(seed.String())
	f.Add(`{"format": 1, "verdict": "running", "variants": [{"cases": [{}]}]}`)
	f.Add(`{"format": 1, "variants": [null]}`)
	f.Fuzz(func(t *testing.T, text string) {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, record.ResultsFile), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		if stored, err := Open(dir); err == nil {
			if err := reporters.WriteBatch(dir, stored.Batch); err != nil {
				t.Error(err)
			}
		}
	})
}
