package batch

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"omk-ci/evidence/record"
	"omk-ci/reporters"
	"omk-ci/runner/history"
	"omk-ci/runner/job"
)

// folder is a batch folder that this process has claimed.
type folder struct {
	dir     string
	journal *os.File
	release func() error
}

func defaultFolder(name string) string {
	return filepath.Join(".omk", "batches", job.Slug(name)+time.Now().UTC().Format("-20060102-150405-")+strings.ToLower(rand.Text()[:4]))
}

// openFolder claims the folder, and gives b the trials that earlier goes have ended there.
func openFolder(dir, scratch string, b *record.Batch) (f *folder, err error) {
	if dir, err = makeFolder(dir); err != nil {
		return nil, err
	}
	killed, _ := record.OwnerOf(dir)
	f = &folder{dir: dir}
	if f.release, err = record.Lock(dir, scratch); errors.Is(err, record.ErrLive) {
		return nil, fmt.Errorf("a batch is still going in %s: wait for it, or choose another --out", dir)
	} else if err != nil {
		return nil, cannotKeep(err)
	}
	history.RemoveScratch(killed)
	if err := f.takeOver(b); err != nil {
		return nil, errors.Join(err, f.release())
	}
	return f, nil
}

// makeFolder refuses a folder in which a batch would overwrite something that is not its own.
func makeFolder(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("--out must be a folder: %w", err)
	}
	if len(entries) == 0 {
		_, err := record.MakeRunsDir(dir)
		return dir, cannotKeep(err)
	}
	if owner, _ := record.OwnerOf(dir); owner.PID != 0 || IsBatch(dir) {
		return dir, nil
	}
	own := []string{record.ResultsFile, record.JournalFile, record.TrialsDir, record.SummaryFile, record.BatchJUnitFile, record.BatchHTMLFile}
	for _, entry := range entries {
		if slices.Contains(own, entry.Name()) {
			return "", fmt.Errorf("%s holds %s, and is no batch folder: choose another --out", dir, entry.Name())
		}
	}
	return dir, nil
}

func (f *folder) takeOver(b *record.Batch) error {
	journal := filepath.Join(f.dir, record.JournalFile)
	var size int64
	switch earlier, err := readResults(filepath.Join(f.dir, record.ResultsFile)); {
	case errors.Is(err, fs.ErrNotExist):
		if info, err := os.Stat(journal); err == nil && info.Size() > 0 {
			return fmt.Errorf("%s has trials but no %s to say whose: choose another --out", f.dir, record.ResultsFile)
		}
	case err != nil:
		return err
	case earlier.Shard != b.Shard:
		return fmt.Errorf("%s holds %s, not %s: choose another --out", f.dir, partName(earlier.Shard), partName(b.Shard))
	default:
		if change := difference(earlier, b); change != "" {
			return fmt.Errorf("the suite has changed since %s was started (%s): choose another --out", f.dir, change)
		}
		takeTrials(b, earlier)
		if size, err = readJournal(journal, b); err != nil {
			return err
		}
	}
	var err error
	if f.journal, err = os.OpenFile(journal, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644); err != nil {
		return cannotKeep(err)
	}
	return cannotKeep(f.journal.Truncate(size)) // drops a line that a kill has torn
}

// keep returns once the trial's result would survive a loss of power.
func (f *folder) keep(variant, caseID string, trial record.Trial) error {
	err := json.NewEncoder(f.journal).Encode(journalLine{Variant: variant, Case: caseID, Trial: trial})
	return cannotKeep(cmp.Or(err, f.journal.Sync()))
}

func (f *folder) writeReports(b *record.Batch) error {
	return cannotKeep(reporters.WriteBatch(f.dir, b))
}

func (f *folder) close() { _ = errors.Join(f.journal.Close(), f.release()) } // every line is synced

func cannotKeep(err error) error {
	if err == nil {
		return nil
	}
	return record.Failuref(record.ClassInternal, "the batch cannot be stored: %v", err)
}
