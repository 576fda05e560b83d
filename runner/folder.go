package runner

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"omk-ci/evidence/record"
	"omk-ci/evidence/redact"
	"omk-ci/runner/line"
	"omk-ci/runner/spec"
)

// chooseID checks an id, which names a folder and a branch, or makes one that sorts by time.
func chooseID(id string) (string, error) {
	if id == "" {
		return time.Now().UTC().Format("20060102-150405-") + strings.ToLower(rand.Text()[:4]), nil
	}
	return id, spec.CheckRunID(id)
}

func nowhereToKeep(err error) error {
	return record.Preflightf("nowhere to keep the run: %v. Run in a writable clone with free space", err)
}

func branchPrefix(id string) string { return "omk/" + id + "/" }

// openLog claims the folder of a new run.
func (r *run) openLog(ctx context.Context) error {
	dir := r.Folder
	if dir == "" {
		runs, err := record.MakeRunsDir(filepath.Join(r.source.Top, record.RunsDir))
		if err != nil {
			return nowhereToKeep(err)
		}
		dir = filepath.Join(runs, r.info.ID)
	}
	if _, err := record.Load(dir); err == nil {
		return fmt.Errorf("run %s exists: choose another --run-id, or go on with it: omk-ci run --resume %[1]s", r.info.ID)
	}
	if r.RunID != "" && !r.Detached {
		if branches, err := r.source.Branches(ctx, branchPrefix(r.info.ID)); err == nil && len(branches) > 0 {
			return fmt.Errorf("a branch of an earlier run %s exists: choose another --run-id, or delete the branches under %s", r.info.ID, branchPrefix(r.info.ID))
		}
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nowhereToKeep(err)
	}
	return r.claim(dir)
}

func (r *run) claim(dir string) error {
	release, err := record.Lock(dir, r.scratch)
	if errors.Is(err, record.ErrLive) {
		return fmt.Errorf("run %s is still going: wait for it, or stop it with `omk-ci cancel %[1]s`", r.info.ID)
	} else if err != nil {
		return record.Preflightf("claim the run folder: %v", err)
	}
	r.later(release)
	var observe record.Observer
	if r.Watcher != nil {
		r.Watcher.Opened(dir)
		observe = r.Watcher.Observe
	}
	var named []string
	if r.job != nil {
		named = r.job.Spec.Secrets
	}
	r.redactor = Redactor(named, r.storedTokens...)
	if r.log, err = record.OpenLog(dir, r.redactor, observe); err != nil {
		return err
	}
	r.keeper = line.Keeper{Repo: r.repo, Log: r.log, Redactor: r.redactor}
	return nil
}

// Redactor hides these values, and those of the named variables and of the ones that are always secret.
func Redactor(named []string, values ...string) *redact.Redactor {
	for _, name := range append([]string{
		"KIMI_API_KEY", "GITHUB_TOKEN", "GH_TOKEN", "ACTIONS_RUNTIME_TOKEN", "ACTIONS_ID_TOKEN_REQUEST_TOKEN", "CI_JOB_TOKEN",
	}, named...) {
		if value := os.Getenv(name); value != "" {
			values = append(values, value)
		}
	}
	return redact.New(values...)
}
