package sandbox

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// resolve follows the links in path, as far as it exists.
func resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolve(parent), filepath.Base(path))
	}
	return path
}

// within tells whether path is folder or lies under it. Nothing lies under "".
func within(path, folder string) bool {
	return folder != "" && (path == folder || strings.HasPrefix(path, strings.TrimSuffix(folder, "/")+"/"))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// RemoveAll also removes read-only folders, such as those of Go's module cache.
func RemoveAll(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700) // what stays in the way is reported below
		}
		return nil
	})
	return os.RemoveAll(dir)
}

// empty removes all that dir holds. Keeping the folder itself is cheaper than making another.
func empty(dir string) error {
	if info, err := os.Lstat(dir); err != nil || info.Mode() != fs.ModeDir|0o700 {
		return RemoveAll(dir)
	}
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		err = errors.Join(err, RemoveAll(filepath.Join(dir, entry.Name())))
	}
	return err
}

// copyIntoHome copies source to the path at in a home, with links in place of packages.
// It follows no link, and leaves out sockets, pipes and Go's build cache, which is read through.
func copyIntoHome(source, home, at string) error {
	return filepath.WalkDir(source, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		name := filepath.Join(at, strings.TrimPrefix(path, source))
		target := filepath.Join(home, name)
		switch {
		case name == goBuildCache && entry.IsDir():
			return fs.SkipDir
		case isPackage(name, path, entry) && entry.Type() != fs.ModeSymlink:
			if err := os.Symlink(path, target); err != nil || !entry.IsDir() {
				return err
			}
			return fs.SkipDir
		case entry.IsDir():
			return os.MkdirAll(target, 0o700)
		case entry.Type() == fs.ModeSymlink:
			destination, err := os.Readlink(path)
			if err != nil {
				return err
			}
			if !filepath.IsAbs(destination) && isPackage(name, path, entry) {
				destination = path // it leads out of the cache
			}
			return os.Symlink(destination, target)
		case entry.Type().IsRegular():
			return copyFile(path, target)
		}
		return nil
	})
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}
