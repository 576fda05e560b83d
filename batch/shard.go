package batch

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"omk-ci/evidence/plain"
	"omk-ci/evidence/record"
	"omk-ci/reporters"
	"omk-ci/reporters/wording"
)

// ParseShard reads I/N.
func ParseShard(text string) (record.Shard, error) {
	index, of, _ := strings.Cut(text, "/")
	i, indexErr := strconv.Atoi(index)
	n, ofErr := strconv.Atoi(of)
	shard := record.Shard{Index: i, Of: n}
	if indexErr != nil || ofErr != nil || !isShard(shard) {
		return record.Shard{}, fmt.Errorf("the shard %q is not I/N with I from 1 to N, such as 1/4", text)
	}
	return shard, nil
}

func isShard(s record.Shard) bool { return s.Index >= 1 && s.Index <= s.Of && s.Of <= maxTrials }

// owns deals the trials out in turn, cell after cell, so that a slow case is spread over the shards.
func owns(b *record.Batch, cell, number int) bool {
	return b.Shard.Of == 0 || (cell*b.Trials+number-1)%b.Shard.Of == b.Shard.Index-1
}

func partName(s record.Shard) string {
	if s.Of == 0 {
		return "a whole batch"
	}
	return "shard " + s.String()
}

// difference names the first thing by which two batches are not of the same suite, or is empty.
func difference(a, b *record.Batch) string {
	switch {
	case a.Name != b.Name:
		return fmt.Sprintf("the name is %q, not %q", b.Name, a.Name)
	case a.Trials != b.Trials:
		return fmt.Sprintf("trials is %d, not %d", b.Trials, a.Trials)
	case !reflect.DeepEqual(a.Require, b.Require):
		return "require differs"
	case !slices.EqualFunc(a.Variants, b.Variants, func(x, y *record.Variant) bool { return x.Name == y.Name }):
		return "the variants differ"
	}
	for i, variant := range a.Variants {
		others := b.Variants[i].Cases
		if !slices.EqualFunc(variant.Cases, others, func(x, y *record.Case) bool { return x.ID == y.ID }) {
			return "the cases differ"
		}
		for j, c := range variant.Cases {
			if c.Base != others[j].Base {
				return fmt.Sprintf("the base of case %q is %s, not %s", c.ID, wording.Commit(others[j].Base), wording.Commit(c.Base))
			}
			if c.Fingerprint != others[j].Fingerprint {
				return fmt.Sprintf("the spec, agent, roles, modes or hidden files of case %q differ", c.ID)
			}
		}
	}
	return ""
}

// MergeOptions say which shards to merge.
type MergeOptions struct {
	Shards   []string // their folders or results
	Out      string   // empty to store nothing
	Baseline string   // in place of the one that the shards were given
}

// Merge decides on all shards of a batch. It refuses any that is missing, repeated, unfinished or foreign.
func Merge(options MergeOptions) (Result, error) {
	shards, err := openShards(options.Shards)
	if err != nil {
		return Result{}, err
	}
	baseline, err := loadBaseline(options.Baseline)
	if err != nil {
		return Result{}, err
	}
	merged := Result{Batch: shards[0].Batch}
	if options.Out != "" {
		if merged.Dir, err = makeMergeFolder(options.Out); err != nil {
			return Result{}, err
		}
	}
	for _, shard := range shards {
		if baseline == nil && !haveSameBaseline(merged.Batch, shard.Batch) {
			return Result{}, errors.New("the shards were given different baselines: name the one to use with --baseline")
		}
		shard.relink(merged.Dir)
		takeTrials(merged.Batch, shard.Batch)
	}
	merged.Shard = record.Shard{}
	attachBaseline(merged.Batch, baseline)
	if summarize(merged.Batch); !merged.Complete() {
		return Result{}, fmt.Errorf("the shards lack %s: their results were edited", wording.Count(merged.Tally().Pending, "trial"))
	}
	if decide(merged.Batch); merged.Dir == "" {
		return merged, nil
	}
	return merged, cannotKeep(reporters.WriteBatch(merged.Dir, merged.Batch))
}

func openShards(paths []string) ([]Result, error) {
	var shards []Result
	seen := map[int]string{}
	for _, path := range paths {
		shard, err := Open(path)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("a shard is missing: %s has no %s", path, record.ResultsFile)
		} else if err != nil {
			return nil, err
		}
		shards = append(shards, shard)
		first := shards[0]
		switch change := difference(first.Batch, shard.Batch); {
		case shard.Shard.Of == 0:
			return nil, fmt.Errorf("%s is a whole batch, not a shard: leave it out", path)
		case change != "":
			return nil, fmt.Errorf("%s is a shard of another suite than %s: %s", path, paths[0], change)
		case shard.Shard.Of != first.Shard.Of:
			return nil, fmt.Errorf("%s is shard %s, but %s is one of %d", path, shard.Shard, paths[0], first.Shard.Of)
		case seen[shard.Shard.Index] != "":
			return nil, fmt.Errorf("shard %s is repeated: in %s and in %s", shard.Shard, seen[shard.Shard.Index], path)
		case shard.Verdict != record.VerdictUndecided:
			return nil, fmt.Errorf("shard %s in %s is unfinished (%s): run it again with the same --out", shard.Shard, path, wording.Short(string(shard.Verdict)))
		}
		seen[shard.Shard.Index] = path
	}
	var missing []string
	for shard := (record.Shard{Index: 1, Of: shards[0].Shard.Of}); shard.Index <= shard.Of; shard.Index++ {
		if seen[shard.Index] == "" {
			missing = append(missing, shard.String())
		}
	}
	if len(missing) > 0 {
		return nil, fmt.Errorf("missing shard %s: give the folder of every shard", plain.List(missing, 10, wording.Short))
	}
	return shards, nil
}

// makeMergeFolder may replace an earlier merge, but never the results of trials that ran there.
func makeMergeFolder(dir string) (string, error) {
	if owner, _ := record.OwnerOf(dir); owner.PID != 0 {
		return "", fmt.Errorf("%s holds a batch's own trials: choose another --out", dir)
	}
	return makeFolder(dir)
}

// relink makes the trials' folders start from dir, or from the current folder if that is empty.
func (r Result) relink(dir string) {
	from, fromErr := filepath.Abs(dir)
	to, toErr := filepath.Abs(r.Dir)
	way, err := filepath.Rel(from, to)
	for _, c := range casesByName(r.Batch) {
		for i := range c.Trials {
			if trial := &c.Trials[i]; errors.Join(fromErr, toErr, err) != nil {
				trial.Dir = ""
			} else if trial.Dir != "" {
				trial.Dir = filepath.Join(way, trial.Dir)
			}
		}
	}
}
