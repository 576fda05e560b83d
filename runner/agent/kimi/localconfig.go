package kimi

import (
	"io/fs"
	"os"
	"path"
)

// localConfig is the one file of a repository that configures Kimi and that no switch turns off.
// It can add folders and permission rules, and Kimi does not start if it is invalid.
const localConfig = ".kimi-code/local.toml"

// setAsideLocalConfig removes that file until restore is called. It is kept in memory, out of the
// worker's reach, and put back through an os.Root, as the worker may have left links in its way.
func setAsideLocalConfig(worktree string) (restore func(), err error) {
	root, err := os.OpenRoot(worktree)
	if err != nil {
		return nil, err
	}
	put, err := takeOut(root)
	if err != nil {
		root.Close()
		return nil, err
	}
	return func() {
		defer root.Close()
		// Where the worker has put something else, or this fails, the snapshot shows a change to a protected file.
		if _, err := root.Lstat(localConfig); put != nil && err != nil && root.MkdirAll(path.Dir(localConfig), 0o755) == nil {
			_ = put()
		}
	}, nil
}

// takeOut returns the way to put the file back, or nil if the worktree has none.
func takeOut(root *os.Root) (put func() error, err error) {
	var content []byte
	var target string
	switch info, missing := root.Lstat(localConfig); {
	case missing != nil || info.IsDir():
		return nil, nil //nolint:nilerr // nothing to set aside
	case info.Mode()&fs.ModeSymlink != 0:
		target, err = root.Readlink(localConfig)
		put = func() error { return root.Symlink(target, localConfig) }
	default:
		content, err = root.ReadFile(localConfig)
		put = func() error { return root.WriteFile(localConfig, content, info.Mode().Perm()) }
	}
	if err != nil {
		return nil, err
	}
	return put, root.Remove(localConfig)
}
