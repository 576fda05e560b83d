package evidence

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"

	"omk-ci/evidence/record"
)

func fileExists() kind {
	return kind{name: FileExists, required: []string{"path"}, readsTree: true, check: onBothTrees(checkFileExists)}
}

func checkFileExists(g Gate, files fs.FS) (record.Outcome, error) {
	name := path.Clean(g.Path)
	_, err := fs.Stat(files, name)
	if err == nil {
		return record.Passf("%s exists", name), nil
	}
	if info, err := fs.Lstat(files, name); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		return record.Failf("%s is a link that leads to no file of the repository", name), nil
	}
	if errors.Is(err, fs.ErrNotExist) || !isFolder(files, path.Dir(name)) {
		return record.Failf("%s does not exist", name), nil
	}
	return record.Outcome{}, fmt.Errorf("inspect %s: %w", name, err)
}

func isFolder(files fs.FS, name string) bool {
	info, err := fs.Stat(files, name)
	return err == nil && info.IsDir()
}

// onBothTrees makes a gate of a check that is cheap enough to try on the base too.
func onBothTrees(check func(Gate, fs.FS) (record.Outcome, error)) func(context.Context, Gate, Subject) (record.Outcome, error) {
	return func(_ context.Context, g Gate, s Subject) (record.Outcome, error) {
		outcome, err := check(g, s.Change.Files)
		if err != nil || !outcome.Passed || s.Base.Files == nil {
			return outcome, err
		}
		before, err := check(g, s.Base.Files)
		outcome.RedBefore = !before.Passed
		return outcome, err
	}
}
