package record

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// ErrLive says that another process is at work in the run folder.
var ErrLive = errors.New("the run is still going")

// Owner is the process that works, or last worked, in a run folder.
type Owner struct {
	PID     int    `json:"pid"`
	Scratch string `json:"scratch"` // its private folder, which a kill leaves behind
}

// Lock claims the run folder until release is called or the process dies.
func Lock(dir, scratch string) (release func() error, err error) {
	lock := flock.New(filepath.Join(dir, LockFile))
	// Long enough to outlast a reader that is only asking whether the run is live.
	ctx, cancel := context.WithTimeout(context.Background(), 300*time.Millisecond)
	defer cancel()
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return nil, ErrLive
	} else if err != nil {
		return nil, err
	}
	owner, err := json.Marshal(Owner{PID: os.Getpid(), Scratch: scratch})
	if err = errors.Join(err, os.WriteFile(lock.Path(), owner, 0o644)); err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return lock.Close, nil
}

// OwnerOf returns who last claimed the run folder, and whether that claim still holds.
func OwnerOf(dir string) (owner Owner, live bool) {
	lock := flock.New(filepath.Join(dir, LockFile), flock.SetFlag(os.O_RDONLY))
	free, err := lock.TryRLock()
	defer lock.Close()
	if data, err := os.ReadFile(lock.Path()); err == nil {
		_ = json.Unmarshal(data, &owner) // half written: nobody to name
	}
	return owner, err == nil && !free
}

// Load folds the log of a run folder. A run with no verdict and no process is interrupted.
func Load(dir string) (*Record, error) {
	_, live := OwnerOf(dir) // asked first, so that a run that ends meanwhile does not look killed
	file, err := os.Open(filepath.Join(dir, EventsFile))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	rec, _, err := Read(file)
	if err == nil && !rec.Ended() && !live {
		rec.Verdict = VerdictInterrupted
	}
	return rec, err
}
