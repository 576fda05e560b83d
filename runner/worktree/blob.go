package worktree

import (
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// storeFile stores a slot's file or link as a blob, or says why git cannot hold it.
func (s *Slot) storeFile(file surveyed) (entry, error) {
	isLink := file.stamp.kind() == unix.S_IFLNK
	switch {
	case file.old == nil && isReserved(file.path), isLink && resembles(path.Base(file.path), ".gitmodules", "gitmod~1"):
		return entry{}, unstorablef("git refuses to store %q: give it another name", file.path)
	case file.stamp.size > maxFileSize && (file.old == nil || !file.old.lfs):
		return entry{}, unstorablef("%q is larger than the limit of 1 GiB for a changed file: delete or ignore it", file.path)
	case isLink:
		target, err := os.Readlink(filepath.Join(s.Dir(), file.path))
		if err != nil {
			return entry{}, err
		}
		id, err := s.repo.objects.putText("blob", target)
		return entry{modeLink, id}, err
	}
	content, err := s.openRegular(file.path, file.stamp)
	if err != nil {
		return entry{}, err
	}
	defer content.Close()
	mode := fileMode(file.stamp.mode)
	if file.old != nil && file.old.lfs {
		if same, err := s.repo.pointsAt(file.old.id, io.NewSectionReader(content, 0, file.stamp.size)); err != nil || same {
			return entry{mode, file.old.id}, err
		}
	}
	var old entry
	if file.old != nil {
		old = file.old.entry
	}
	stored, size, err := s.repo.checkedIn(file.path, io.NewSectionReader(content, 0, file.stamp.size), old)
	if err != nil {
		return entry{}, err
	}
	id, err := s.repo.objects.put("blob", size, stored)
	return entry{mode, id}, err
}

// openRegular opens the file that lstat saw, even one without the right to read it, and nothing else.
func (s *Slot) openRegular(path string, seen stamp) (*os.File, error) {
	name := filepath.Join(s.Dir(), path)
	if seen.mode&0o400 == 0 {
		if err := anywhere.chmod(name, seen.permissions()|0o400); err != nil {
			return nil, err
		}
	}
	file, err := os.OpenFile(name, os.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	var now unix.Stat_t
	if err := unix.Fstat(int(file.Fd()), &now); err != nil || now.Ino != seen.inode {
		file.Close()
		return nil, unstorablef("%q was replaced while it was being stored", path)
	}
	return file, nil
}

// isReserved reports a path with a part that some file system takes for .git.
func isReserved(path string) bool {
	parts := strings.FieldsFunc(path, func(r rune) bool { return r == '/' || r == '\\' })
	return slices.ContainsFunc(parts, func(part string) bool { return resembles(part, ".git", "git~1") })
}

// resembles compares names as NTFS and HFS+ do, which is how git decides what it refuses.
func resembles(name string, reserved ...string) bool {
	name, _, _ = strings.Cut(name, ":")
	name = strings.Map(func(r rune) rune {
		if r >= 0x200c && r <= 0x200f || r >= 0x202a && r <= 0x202e || r >= 0x206a && r <= 0x206f || r == 0xfeff {
			return -1
		}
		return r
	}, name)
	return slices.Contains(reserved, strings.ToLower(strings.TrimRight(name, ". ")))
}
