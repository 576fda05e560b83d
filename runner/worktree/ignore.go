package worktree

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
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

// ignored returns those of the new paths that the slot's .gitignore files name. Git answers from a
// folder with copies of just those files, so it meets no FIFO, link or repository of the worker's.
func (s *Slot) ignored(ctx context.Context, paths []string) (map[string]bool, error) {
	files, err := s.ignoreFiles(paths)
	if err != nil || !mayIgnore(files, paths) {
		return nil, err
	}
	scratch, err := os.MkdirTemp(s.parent, "ignore")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	for name, rules := range files {
		name = filepath.Join(scratch, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(rules), 0o600)); err != nil {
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

const maxIgnoreFile = 8 << 20

// ignoreFiles reads the regular .gitignore files in the folders above the paths.
func (s *Slot) ignoreFiles(paths []string) (map[string]string, error) {
	files, visited := map[string]string{}, map[string]bool{}
	for _, name := range paths {
		for dir := path.Dir(name); !visited[dir]; dir = path.Dir(dir) {
			visited[dir] = true
			file := path.Join(dir, ".gitignore")
			seen, err := anywhere.lstat(filepath.Join(s.Dir(), file))
			if err != nil || seen.kind() != unix.S_IFREG {
				continue
			}
			if seen.size > maxIgnoreFile {
				return nil, unstorablef("%q is larger than the limit of 8 MiB for ignore rules", file)
			}
			content, err := s.openRegular(file, seen)
			if err != nil {
				return nil, err
			}
			rules, err := io.ReadAll(io.LimitReader(content, seen.size))
			if err := errors.Join(err, content.Close()); err != nil {
				return nil, err
			}
			files[file] = string(rules)
		}
	}
	return files, nil
}

// mayIgnore spares most tasks the start of git: a rule cannot match a path that lacks a piece of its
// plain text. Only its no is certain.
func mayIgnore(files map[string]string, paths []string) bool {
	for _, rules := range files {
		for rule := range strings.SplitSeq(strings.TrimPrefix(rules, "\uFEFF"), "\n") {
			if rule = strings.TrimSuffix(rule, "\r"); rule == "" || rule[0] == '#' || rule[0] == '!' {
				continue
			}
			pieces := plainPieces(rule)
			if slices.ContainsFunc(paths, func(name string) bool {
				return !slices.ContainsFunc(pieces, func(piece string) bool { return !strings.Contains(name, piece) })
			}) {
				return true
			}
		}
	}
	return false
}

// plainPieces returns the text between a rule's wildcards, less all that may be inside brackets.
func plainPieces(rule string) []string {
	rule, _, _ = strings.Cut(rule, "\x00")
	if first, last := strings.Index(rule, "["), strings.LastIndex(rule, "]"); first >= 0 && last > first {
		rule = rule[:first] + "*" + rule[last+1:]
	}
	return strings.FieldsFunc(rule, func(r rune) bool { return strings.ContainsRune(`*?\/ `, r) })
}
