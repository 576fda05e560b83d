package worktree

import (
	"context"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
)

// isToolFolder reports a folder that a tool fills and nobody commits. Common names need the tool's mark.
func isToolFolder(dir string, disk fs.FS) bool {
	var mark string
	switch path.Base(dir) {
	case "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", "node_modules":
		return true
	case "target":
		mark = "CACHEDIR.TAG"
	case ".venv", "venv":
		mark = "pyvenv.cfg"
	default:
		return false
	}
	_, err := fs.Lstat(disk, dir+"/"+mark)
	return err == nil
}

// isDropping reports whether a new path is left by a tool, and so stays out even with no .gitignore.
// A project that tracks such a folder in the start tree means to keep it.
func (r *Repo) isDropping(start oid, name string, disk fs.FS) (bool, error) {
	dir := ""
	for part := range strings.SplitSeq(name, "/") {
		if dir = join(dir, part); isToolFolder(dir, disk) {
			tracked, err := r.objects.find(start, dir)
			return !tracked.exists(), err
		}
	}
	return strings.HasSuffix(name, ".pyc"), nil
}

// maxIgnoreFile is the size above which git does not read an ignore file.
const maxIgnoreFile = 100 << 20

// ignored returns those of the new paths that the slot's .gitignore files name. Git answers from a
// folder with copies of just those files, so it meets no FIFO, link or repository of the worker's.
func (s *Slot) ignored(ctx context.Context, paths []string) (map[string]bool, error) {
	rules := s.ignoreFiles(paths)
	if len(rules) == 0 {
		return nil, nil
	}
	scratch, err := os.MkdirTemp(s.parent, "ignore")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	for name, seen := range rules {
		if err := s.copyOut(name, seen, filepath.Join(scratch, name)); err != nil {
			return nil, err
		}
	}
	var out strings.Builder
	request := "./" + strings.Join(paths, "\x00./") + "\x00" // the prefix keeps a name such as :!x from being magic
	g := s.repo.git.with("GIT_WORK_TREE=" + scratch)
	g.dir = scratch
	if err := g.stream(ctx, strings.NewReader(request), &out, "check-ignore", "--no-index", "-z", "--stdin"); err != nil && !saidNo(err) {
		return nil, err
	}
	ignored := map[string]bool{}
	for _, name := range records(out.String()) {
		ignored[strings.TrimPrefix(name, "./")] = true
	}
	return ignored, nil
}

// ignoreFiles finds the regular .gitignore files in the folders above the paths.
func (s *Slot) ignoreFiles(paths []string) map[string]stamp {
	rules, visited := map[string]stamp{}, map[string]bool{}
	for _, name := range paths {
		for dir := path.Dir(name); !visited[dir]; dir = path.Dir(dir) {
			visited[dir] = true
			file := path.Join(dir, ".gitignore")
			seen, err := anywhere.lstat(filepath.Join(s.Dir(), file))
			if err == nil && seen.kind() == unix.S_IFREG && seen.size <= maxIgnoreFile {
				rules[file] = seen
			}
		}
	}
	return rules
}

func (s *Slot) copyOut(name string, seen stamp, to string) error {
	content, err := s.openRegular(name, seen)
	if err != nil {
		return err
	}
	defer content.Close()
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	return anywhere.create(to, 0o600, io.LimitReader(content, seen.size))
}
