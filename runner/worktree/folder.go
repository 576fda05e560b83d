package worktree

import (
	"errors"
	"io"
	"io/fs"
	"sync"

	"golang.org/x/sys/unix"
)

// folder is an open directory. Working by name inside it follows no link and walks no path.
type folder struct {
	fd       int
	inMemory bool // it is on tmpfs, where a write through mmap moves no time
}

// anywhere takes whole paths.
var anywhere = folder{fd: unix.AT_FDCWD}

// call repeats a system call that a signal cut short, and names the file in its error.
func call(op, name string, syscall func() error) error {
	for {
		if err := syscall(); err == nil {
			return nil
		} else if !errors.Is(err, unix.EINTR) {
			return &fs.PathError{Op: op, Path: name, Err: err}
		}
	}
}

func (f folder) openat(name string, flags int, permissions uint32) (fd int, err error) {
	err = call("open", name, func() (err error) {
		fd, err = unix.Openat(f.fd, name, flags|unix.O_NOFOLLOW|unix.O_CLOEXEC, permissions)
		return err
	})
	return fd, err
}

func (f folder) open(name string) (folder, error) {
	fd, err := f.openat(name, unix.O_RDONLY|unix.O_DIRECTORY, 0)
	return folder{fd, f.inMemory}, err
}

// enter visits a folder with its names, first giving back the rights to it if they were taken away.
func (f folder) enter(name string, now stamp, visit func(dir folder, names []string) error) error {
	if now.mode&0o700 != 0o700 {
		if err := f.chmod(name, now.permissions()|0o700); err != nil {
			return err
		}
	}
	dir, err := f.open(name)
	if err != nil {
		return err
	}
	defer dir.close()
	names, err := dir.names()
	if err != nil {
		return err
	}
	return visit(dir, names)
}

func (f folder) close() { unix.Close(f.fd) }

func (f folder) chmod(name string, permissions uint32) error {
	return call("chmod", name, func() error { return unix.Fchmodat(f.fd, name, permissions, 0) })
}

// names lists a folder that was just opened.
func (f folder) names() ([]string, error) {
	buffer := buffers.Get().(*[bufferSize]byte)
	defer buffers.Put(buffer)
	var names []string
	for {
		var size int
		err := call("list", "folder", func() (err error) { size, err = unix.ReadDirent(f.fd, buffer[:]); return err })
		if err != nil || size == 0 {
			return names, err
		}
		_, _, names = unix.ParseDirent(buffer[:size], -1, names)
	}
}

// create writes a file that does not exist yet.
func (f folder) create(name string, permissions uint32, content io.Reader) error {
	fd, err := f.openat(name, unix.O_WRONLY|unix.O_CREAT|unix.O_EXCL, permissions)
	if err != nil {
		return err
	}
	return errors.Join(copyAll(rawFile{fd, name}, content), unix.Close(fd))
}

// overwrite gives a file new content, which costs far less than a new file. It cuts the rest off
// last, since ext4 writes a file to disk at once after it was emptied.
func (f folder) overwrite(name string, content []byte) error {
	fd, err := f.openat(name, unix.O_WRONLY|unix.O_CREAT|unix.O_NONBLOCK, 0o644)
	if err != nil {
		return err
	}
	_, err = rawFile{fd, name}.Write(content)
	return errors.Join(err, call("truncate", name, func() error { return unix.Ftruncate(fd, int64(len(content))) }), unix.Close(fd))
}

// rawFile saves the system calls by which an os.File offers itself to the poller.
type rawFile struct {
	fd   int
	name string
}

func (f rawFile) Read(data []byte) (int, error) {
	var size int
	if err := call("read", f.name, func() (err error) { size, err = unix.Read(f.fd, data); return err }); err != nil {
		return 0, err
	}
	if size == 0 {
		return 0, io.EOF
	}
	return size, nil
}

func (f rawFile) Write(data []byte) (int, error) {
	for written := 0; written < len(data); {
		var size int
		if err := call("write", f.name, func() (err error) { size, err = unix.Write(f.fd, data[written:]); return err }); err != nil {
			return written, err
		}
		written += size
	}
	return len(data), nil
}

// remove deletes whatever has the name, also folders that are read-only.
func (f folder) remove(name string) error {
	err := call("remove", name, func() error { return unix.Unlinkat(f.fd, name, 0) })
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	now, statErr := f.lstat(name)
	if statErr != nil || !now.isDir() {
		return err
	}
	if err := f.enter(name, now, folder.removeEach); err != nil {
		return err
	}
	return call("remove", name, func() error { return unix.Unlinkat(f.fd, name, unix.AT_REMOVEDIR) })
}

func (f folder) removeEach(names []string) error {
	var work fanOut
	for _, name := range names {
		if unix.Unlinkat(f.fd, name, 0) != nil {
			work.do(func() error { return f.remove(name) })
		}
	}
	return work.wait()
}

const bufferSize = 64 << 10

var buffers = sync.Pool{New: func() any { return new([bufferSize]byte) }}

// copyAll is io.Copy without a new buffer for each of thousands of files.
func copyAll(w io.Writer, r io.Reader) error {
	buffer := buffers.Get().(*[bufferSize]byte)
	defer buffers.Put(buffer)
	_, err := io.CopyBuffer(w, r, buffer[:])
	return err
}
