package sandbox

import (
	"golang.org/x/sys/unix"

	"omk-ci/evidence/record"
)

// RequireRoom fails if the disk of a temporary folder is full. Whatever failed there says nothing about the work.
func RequireRoom(dir string) error {
	const leastRoom = 256 << 10
	var disk unix.Statfs_t
	measured := unix.Statfs(dir, &disk) == nil && disk.Blocks > 0
	if measured && (disk.Bavail*uint64(disk.Bsize) < leastRoom || disk.Files > 0 && disk.Ffree == 0) {
		return record.Failuref(record.ClassInternal, "the disk of the temporary folder is full: free some space, or set TMPDIR to a folder on a larger one")
	}
	return nil
}
