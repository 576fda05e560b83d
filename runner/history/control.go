package history

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"omk-ci/evidence/archive"
	"omk-ci/evidence/record"
	"omk-ci/runner/proc"
	"omk-ci/runner/spec"
)

const cancelPatience = 30 * time.Second

// Cancel stops a live run and waits until it has written its reports. It leaves any other run as it is.
func (r *Run) Cancel() (wasLive bool, err error) {
	owner, live := record.OwnerOf(r.Dir)
	if !live || owner.PID <= 0 {
		return false, nil
	}
	if err := proc.Terminate(owner.PID); err != nil {
		return true, record.Failuref(record.ClassInternal, "signal the run's process %d: %v", owner.PID, err)
	}
	for deadline := time.Now().Add(cancelPatience); live; _, live = record.OwnerOf(r.Dir) {
		if time.Now().After(deadline) {
			return true, record.Failuref(record.ClassInternal, "the run's process %d has not ended after %s", owner.PID, cancelPatience)
		}
		time.Sleep(pollEvery)
	}
	r.Record, err = record.Load(r.Dir)
	return true, err
}

// Resumable returns the folder of a run, which for an archive it first makes among the repository's runs.
func Resumable(ref string) (string, error) {
	if info, err := os.Stat(ref); err != nil || info.IsDir() || ref == Latest || isRun(filepath.Join(runsDir(), ref)) {
		run, err := Open(ref)
		if err != nil {
			return "", err
		}
		return run.Dir, nil
	}
	runs, err := record.MakeRunsDir(runsDir())
	if err != nil {
		return "", err
	}
	run, err := unpack(ref, runs)
	if err != nil {
		return "", err
	}
	defer run.Close()
	if err := spec.CheckRunID(run.Run.ID); err != nil {
		return "", err
	}
	dir := filepath.Join(runs, run.Run.ID)
	if here, err := record.Load(dir); err == nil {
		if !here.Started.Equal(run.Started) || here.Updated.Before(run.Updated) {
			return "", fmt.Errorf("this repository has another or older run named %s: remove it with `omk-ci clean %[1]s`", run.Run.ID)
		}
		return dir, nil // the same run, as far on or further
	}
	return dir, errors.Join(os.RemoveAll(filepath.Join(run.Dir, archive.BaseFile)), os.Chmod(run.Dir, 0o755), os.Rename(run.Dir, dir))
}
