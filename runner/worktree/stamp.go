package worktree

import (
	"hash/maphash"
	"time"

	"omk-ci/evidence/record"

	"golang.org/x/sys/unix"
)

// stamp tells whether a file was touched. A change moves its ctime, and nothing sets that back.
type stamp struct {
	ctime, mtime, size int64
	inode              uint64
	content            uint64 // a hash, only where the times cannot be trusted
	mode, uid, gid     uint32
}

func (s stamp) kind() uint32        { return s.mode & unix.S_IFMT }
func (s stamp) isDir() bool         { return s.kind() == unix.S_IFDIR }
func (s stamp) permissions() uint32 { return s.mode &^ unix.S_IFMT }

func (f folder) lstat(name string) (stamp, error) {
	var st unix.Stat_t
	err := call("lstat", name, func() error { return unix.Fstatat(f.fd, name, &st, unix.AT_SYMLINK_NOFOLLOW) })
	now := stamp{ctime: st.Ctim.Nano(), mtime: st.Mtim.Nano(), size: st.Size, inode: st.Ino,
		mode: uint32(st.Mode), uid: st.Uid, gid: st.Gid} //nolint:unconvert // 16 bits on macOS
	if f.inMemory && now.kind() == unix.S_IFREG && now.mode&0o400 != 0 && now.size <= maxFileSize {
		now.content, err = f.hashFile(name)
	}
	return now, err
}

// contentSeed is secret, so that no edit can be made to keep a hash.
var contentSeed = maphash.MakeSeed()

func (f folder) hashFile(name string) (uint64, error) {
	fd, err := f.openat(name, unix.O_RDONLY|unix.O_NONBLOCK, 0)
	if err != nil {
		return 0, err
	}
	defer unix.Close(fd)
	var sum maphash.Hash
	sum.SetSeed(contentSeed)
	err = copyAll(&sum, rawFile{fd, name})
	return sum.Sum64(), err
}

// isInMemory reports a path on tmpfs.
func isInMemory(path string) (bool, error) {
	const tmpfsMagic = 0x01021994
	var st unix.Statfs_t
	err := call("statfs", path, func() error { return unix.Statfs(path, &st) })
	return st.Type == tmpfsMagic, err
}

// awaitTick returns once the file system's clock has moved on from every stamp taken so far, so that
// no later edit can have the same ctime. Before Linux 6.13 that clock moves in ticks of some milliseconds.
func (f folder) awaitTick() error {
	touch := func() (int64, error) {
		if err := f.chmod(".", 0o700); err != nil {
			return 0, err
		}
		now, err := f.lstat(".")
		return now.ctime, err
	}
	first, err := touch()
	for deadline := time.Now().Add(5 * time.Second); err == nil; time.Sleep(500 * time.Microsecond) {
		var next int64
		if next, err = touch(); err == nil && next != first {
			return nil
		}
		if time.Now().After(deadline) {
			return record.Preflightf("the temporary folder keeps no change times: point TMPDIR at a local disk")
		}
	}
	return err
}
