package worktree

import (
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"syscall"
	"time"
)

// Files returns a tree as a file system that reads objects as they are needed. A link that leads
// out of the tree leads to nothing.
func (r *Repo) Files(tree string) fs.FS { return treeFS{repo: r, tree: tree} }

type treeFS struct {
	repo *Repo
	tree string
}

var _ interface {
	fs.ReadLinkFS
	fs.ReadDirFS
	fs.ReadFileFS
	fs.StatFS
} = treeFS{}

// maxLinks ends a loop of links, at the kernel's count.
const maxLinks = 40

// lookup finds a name. With follow, it goes on through a link at the end.
func (t treeFS) lookup(op, name string, follow bool) (treeInfo, error) {
	// Git's names are bytes, while ValidPath also asks for UTF-8.
	if !fs.ValidPath(strings.ToValidUTF8(name, "_")) {
		return treeInfo{}, &fs.PathError{Op: op, Path: name, Err: fs.ErrInvalid}
	}
	found, err := t.walk(strings.Split(name, "/"), follow)
	if err != nil {
		return treeInfo{}, &fs.PathError{Op: op, Path: name, Err: err}
	}
	return treeInfo{t.repo, namedEntry{path.Base(name), found}}, nil
}

func (t treeFS) walk(names []string, follow bool) (entry, error) {
	root, err := t.repo.objects.root(t.tree)
	if err != nil {
		return entry{}, err
	}
	trail, links := []entry{{modeTree, root}}, 0
	for len(names) > 0 {
		here, name := trail[len(trail)-1], names[0]
		names = names[1:]
		switch {
		case !here.isFolder() || name == ".." && len(trail) == 1:
			return entry{}, fs.ErrNotExist
		case name == "..":
			trail = trail[:len(trail)-1]
			continue
		case name == "." || name == "":
			continue
		}
		entries, err := t.repo.listing(here)
		if err != nil {
			return entry{}, err
		}
		next := entries.find(name)
		if !next.exists() {
			return entry{}, fs.ErrNotExist
		}
		if next.mode != modeLink || len(names) == 0 && !follow {
			trail = append(trail, next)
			continue
		}
		target, err := t.repo.objects.text(next.id, "blob")
		if err != nil {
			return entry{}, err
		}
		if links++; links > maxLinks || path.IsAbs(target) {
			return entry{}, fs.ErrNotExist
		}
		names = append(strings.Split(target, "/"), names...)
	}
	return trail[len(trail)-1], nil
}

func (t treeFS) Open(name string) (fs.File, error) {
	info, err := t.lookup("open", name, true)
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		entries, err := t.ReadDir(name)
		if err != nil {
			return nil, err
		}
		return &treeDir{info, entries}, nil
	}
	blob, err := t.repo.objects.get(info.id, "blob")
	if err != nil {
		return nil, err
	}
	return treeFile{blob.open(), info}, nil
}

func (t treeFS) Stat(name string) (fs.FileInfo, error)  { return t.stat("stat", name, true) }
func (t treeFS) Lstat(name string) (fs.FileInfo, error) { return t.stat("lstat", name, false) }

func (t treeFS) stat(op, name string, follow bool) (fs.FileInfo, error) {
	info, err := t.lookup(op, name, follow)
	if err != nil {
		return nil, err
	}
	return info, nil
}

func (t treeFS) ReadLink(name string) (string, error) {
	info, err := t.lookup("readlink", name, false)
	if err != nil {
		return "", err
	}
	if info.mode != modeLink {
		return "", &fs.PathError{Op: "readlink", Path: name, Err: fs.ErrInvalid}
	}
	return t.repo.objects.text(info.id, "blob")
}

func (t treeFS) ReadFile(name string) ([]byte, error) {
	info, err := t.lookup("read", name, true)
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		return nil, &fs.PathError{Op: "read", Path: name, Err: syscall.EISDIR}
	}
	text, err := t.repo.objects.text(info.id, "blob")
	return []byte(text), err
}

func (t treeFS) ReadDir(name string) ([]fs.DirEntry, error) {
	info, err := t.lookup("readdir", name, true)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return nil, &fs.PathError{Op: "readdir", Path: name, Err: syscall.ENOTDIR}
	}
	entries, err := t.repo.listing(info.entry)
	listed := make([]fs.DirEntry, len(entries))
	for i, e := range entries {
		listed[i] = fs.FileInfoToDirEntry(treeInfo{t.repo, e})
	}
	slices.SortFunc(listed, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return listed, err
}

// treeInfo describes an entry. It reads the blob only when asked for the size.
type treeInfo struct {
	repo *Repo
	namedEntry
}

func (i treeInfo) Name() string       { return i.name }
func (i treeInfo) IsDir() bool        { return i.isFolder() }
func (i treeInfo) ModTime() time.Time { return time.Time{} }
func (i treeInfo) Sys() any           { return nil }

func (i treeInfo) Size() int64 {
	if i.IsDir() {
		return 0
	}
	blob, _ := i.repo.objects.get(i.id, "blob") // a failure shows when the file is read
	return blob.size
}

func (i treeInfo) Mode() fs.FileMode {
	switch {
	case i.IsDir():
		return fs.ModeDir | 0o755
	case i.mode == modeLink:
		return fs.ModeSymlink | 0o777
	}
	return fs.FileMode(i.mode).Perm()
}

type treeFile struct {
	*io.SectionReader
	info treeInfo
}

func (f treeFile) Stat() (fs.FileInfo, error) { return f.info, nil }
func (f treeFile) Close() error               { return nil }

type treeDir struct {
	info   treeInfo
	unread []fs.DirEntry
}

func (d *treeDir) Stat() (fs.FileInfo, error) { return d.info, nil }
func (d *treeDir) Close() error               { return nil }

func (d *treeDir) Read([]byte) (int, error) {
	return 0, &fs.PathError{Op: "read", Path: d.info.name, Err: syscall.EISDIR}
}

func (d *treeDir) ReadDir(count int) ([]fs.DirEntry, error) {
	if count > 0 && len(d.unread) == 0 {
		return nil, io.EOF
	}
	if count <= 0 || count > len(d.unread) {
		count = len(d.unread)
	}
	entries := d.unread[:count:count]
	d.unread = d.unread[count:]
	return entries, nil
}
