package batch

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"omk-ci/evidence/record"
)

// journalLine is one line of the journal. A later line about the same trial replaces an earlier one.
type journalLine struct {
	Variant string `json:"variant"`
	Case    string `json:"case"`
	record.Trial
}

// IsBatch reports whether the path is a batch folder, or the results of one.
func IsBatch(path string) bool {
	file := resultsFile(path)
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() { // looking would use up a pipe
		return false
	}
	_, err := readResults(file)
	return err == nil
}

// Open reads a batch from its folder or its results. One that is live, or was killed, has its trials so far.
func Open(path string) (Result, error) {
	file := resultsFile(path)
	dir := filepath.Dir(file)
	_, live := record.OwnerOf(dir)
	b, err := readResults(file)
	if err != nil {
		return Result{}, err
	}
	if b.Verdict == record.VerdictRunning {
		if _, err := readJournal(filepath.Join(dir, record.JournalFile), b); err != nil {
			return Result{}, err
		}
		if summarize(b); !live {
			b.Verdict, b.Cause = record.VerdictInterrupted, "the batch's process ended before it reached a verdict"
		}
	}
	return Result{Batch: b, Dir: dir}, nil
}

func resultsFile(path string) string {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return filepath.Join(path, record.ResultsFile)
	}
	return path
}

func readResults(path string) (*record.Batch, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	b := &record.Batch{}
	err = json.NewDecoder(file).Decode(b)
	switch {
	case b.Format > record.Format:
		return nil, fmt.Errorf("%s has format %d, and this omk-ci reads up to %d: upgrade omk-ci", path, b.Format, record.Format)
	case err != nil:
		return nil, fmt.Errorf("%s is not the results of a batch: %w", path, err)
	case !isSound(b):
		return nil, fmt.Errorf("%s is not the results of a batch: give the %s that `omk-ci batch` wrote", path, record.ResultsFile)
	}
	return b, nil
}

// isSound checks what the figures and the reports rely on.
func isSound(b *record.Batch) bool {
	if b.Format < 1 || len(b.Variants) == 0 || b.Trials < 0 || b.Shard != (record.Shard{}) && !isShard(b.Shard) {
		return false
	}
	cells := 0
	for _, variant := range b.Variants {
		if variant == nil || len(variant.Cases) == 0 {
			return false
		}
		for _, c := range variant.Cases {
			if cells++; c == nil || min(c.Passed, c.Failed, c.Errors, c.Pending) < 0 || !areInOrder(c.Trials, b.Trials) {
				return false
			}
		}
	}
	return b.Trials <= maxTrials/cells
}

func areInOrder(trials []record.Trial, last int) bool {
	previous := 0
	for _, trial := range trials {
		if trial.Number <= previous || trial.Number > last {
			return false
		}
		previous = trial.Number
	}
	return true
}

// readJournal gives b the journal's trials. size counts the bytes before a torn last line.
func readJournal(path string, b *record.Batch) (size int64, err error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	defer file.Close()
	cases, lines := casesByName(b), bufio.NewReader(file)
	for number := 1; ; number++ {
		text, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return size, nil
		}
		var line journalLine
		err = cmp.Or(err, json.Unmarshal(text, &line))
		c := cases[cellName{line.Variant, line.Case}]
		if err != nil || c == nil || line.Number < 1 || line.Number > b.Trials {
			return 0, fmt.Errorf("line %d of %s is damaged: remove it to have that trial run again", number, path)
		}
		setTrial(c, line.Trial)
		size += int64(len(text))
	}
}

type cellName struct{ variant, caseID string }

func casesByName(b *record.Batch) map[cellName]*record.Case {
	cases := map[cellName]*record.Case{}
	for _, variant := range b.Variants {
		for _, c := range variant.Cases {
			cases[cellName{variant.Name, c.ID}] = c
		}
	}
	return cases
}

func findTrial(c *record.Case, number int) (at int, found bool) {
	return slices.BinarySearchFunc(c.Trials, number, func(t record.Trial, number int) int { return cmp.Compare(t.Number, number) })
}

func setTrial(c *record.Case, trial record.Trial) {
	if at, found := findTrial(c, trial.Number); found {
		c.Trials[at] = trial
	} else {
		c.Trials = slices.Insert(c.Trials, at, trial)
	}
}

// takeTrials gives b the trials of another go or shard of the same suite.
func takeTrials(b, other *record.Batch) {
	for i, variant := range other.Variants {
		for j, c := range variant.Cases {
			for _, trial := range c.Trials {
				setTrial(b.Variants[i].Cases[j], trial)
			}
		}
	}
	b.Sandboxed, b.Scripted = b.Sandboxed && other.Sandboxed, b.Scripted || other.Scripted
}
