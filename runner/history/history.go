// Package history finds, follows, stops and tidies the runs of a repository, and opens archives as runs.
//
// It starts no process to look at a run, so that looking is quick.
package history

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"omk-ci/evidence/archive"
	"omk-ci/evidence/record"
	"omk-ci/runner/worktree"
)

// Latest names the run that was started or resumed last.
const Latest = "latest"

// Run is a stored run, live or not.
type Run struct {
	*record.Record
	Dir     string // holds its files; temporary for an archive
	Archive string // the archive that it was unpacked from, if any
}

// Open finds a run by its id, by Latest, or by the path of its archive or folder. The caller closes it.
func Open(ref string) (*Run, error) {
	dir := ""
	if filepath.IsLocal(ref) && ref == filepath.Base(ref) && ref != "." {
		dir = filepath.Join(runsDir(), ref)
	}
	if ref == Latest {
		dirs := folders()
		if len(dirs) == 0 {
			return nil, errors.New("this repository has no run yet: start one with `omk-ci run`, or give the path of an archive")
		}
		dir = dirs[0]
	}
	if dir != "" && isRun(dir) {
		return openFolder(dir)
	}
	switch info, err := os.Stat(ref); {
	case err == nil && !info.IsDir():
		return OpenArchive(ref)
	case isRun(ref):
		return openFolder(ref)
	}
	return nil, fmt.Errorf("%q is neither a run of this repository nor an archive: `omk-ci runs` lists the runs", ref)
}

func openFolder(dir string) (*Run, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	rec, err := record.Load(dir)
	if err != nil {
		return nil, fmt.Errorf("run %s: %w", filepath.Base(dir), err)
	}
	return &Run{Record: rec, Dir: dir}, nil
}

// OpenArchive checks an archive and unpacks it into a temporary folder.
func OpenArchive(path string) (*Run, error) { return unpack(path, "") }

func unpack(path, under string) (*Run, error) {
	dir, err := os.MkdirTemp(under, ".omk-ci-archive-")
	if err != nil {
		return nil, err
	}
	run := &Run{Dir: dir, Archive: path}
	if run.Record, err = archive.Unpack(path, dir); err != nil {
		return nil, errors.Join(err, run.Close())
	}
	return run, nil
}

// Files is the run folder.
func (r *Run) Files() fs.FS { return os.DirFS(r.Dir) }

// Folder is the run's lasting folder, or "" for an archive.
func (r *Run) Folder() string {
	if r.Archive != "" {
		return ""
	}
	return r.Dir
}

// Summary is what --json prints of the run.
func (r *Run) Summary() record.State {
	state := r.State(r.Folder())
	state.Archive = cmp.Or(r.Archive, state.Archive)
	return state
}

// Close removes what was unpacked.
func (r *Run) Close() error {
	if r.Archive == "" {
		return nil
	}
	return os.RemoveAll(r.Dir)
}

// runsDir is that of the checkout that holds the current folder.
func runsDir() string {
	here, _ := os.Getwd() // with no current folder there are no runs either
	return filepath.Join(worktree.TopOf(here), record.RunsDir)
}

func isRun(dir string) bool {
	info, err := os.Stat(filepath.Join(dir, record.EventsFile))
	return err == nil && info.Size() > 0
}

// folders lists the run folders, the latest first.
func folders() []string {
	root := runsDir()
	entries, _ := os.ReadDir(root) // none yet
	var dirs []string
	claimed := map[string]time.Time{}
	for _, entry := range entries {
		if dir := filepath.Join(root, entry.Name()); entry.Name()[0] != '.' && isRun(dir) {
			dirs = append(dirs, dir)
			if lock, err := os.Stat(filepath.Join(dir, record.LockFile)); err == nil {
				claimed[dir] = lock.ModTime()
			}
		}
	}
	slices.SortFunc(dirs, func(a, b string) int { return cmp.Or(claimed[b].Compare(claimed[a]), cmp.Compare(b, a)) })
	return dirs
}
