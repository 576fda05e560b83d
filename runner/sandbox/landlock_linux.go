package sandbox

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"

	"omk-ci/runner/proc"
)

const minABI = 4

// Support describes how this machine confines boxes, or says why it cannot.
func Support() (string, error) {
	abi, err := landlockABI()
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("Landlock ABI %d", abi), nil
}

// landlockABI, like the rest of this file, calls the kernel itself: go-landlock restricts only
// a whole process, while a ruleset here goes to one thread of a helper.
func landlockABI() (int, error) {
	abi, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	if errno != 0 {
		return 0, fmt.Errorf("this kernel or container offers no Landlock (%w)", errno)
	}
	if abi < minABI {
		return 0, fmt.Errorf("this kernel has Landlock ABI %d, and ABI %d (Linux 6.7) is needed", abi, minABI)
	}
	return int(abi), nil
}

const (
	readRights = unix.LANDLOCK_ACCESS_FS_EXECUTE | unix.LANDLOCK_ACCESS_FS_READ_FILE | unix.LANDLOCK_ACCESS_FS_READ_DIR
	dataRights = unix.LANDLOCK_ACCESS_FS_READ_FILE | unix.LANDLOCK_ACCESS_FS_WRITE_FILE | unix.LANDLOCK_ACCESS_FS_TRUNCATE
	fileRights = dataRights | unix.LANDLOCK_ACCESS_FS_EXECUTE | unix.LANDLOCK_ACCESS_FS_RESOLVE_UNIX // all that a rule on a file may hold
	nodeRights = unix.LANDLOCK_ACCESS_FS_MAKE_CHAR | unix.LANDLOCK_ACCESS_FS_MAKE_BLOCK              // never granted
	ownRights  = readRights | fileRights | unix.LANDLOCK_ACCESS_FS_REMOVE_DIR | unix.LANDLOCK_ACCESS_FS_REMOVE_FILE |
		unix.LANDLOCK_ACCESS_FS_REFER | unix.LANDLOCK_ACCESS_FS_MAKE_DIR | unix.LANDLOCK_ACCESS_FS_MAKE_REG |
		unix.LANDLOCK_ACCESS_FS_MAKE_SOCK | unix.LANDLOCK_ACCESS_FS_MAKE_FIFO | unix.LANDLOCK_ACCESS_FS_MAKE_SYM
)

func (a access) rights() uint64 {
	return [...]uint64{
		list:         unix.LANDLOCK_ACCESS_FS_READ_DIR,
		read:         readRights,
		write:        ownRights,
		device:       dataRights,
		sharedMemory: dataRights | unix.LANDLOCK_ACCESS_FS_MAKE_REG | unix.LANDLOCK_ACCESS_FS_REMOVE_FILE,
	}[a]
}

// policy holds the rules that all boxes share, with their paths open, so that a box costs no look-ups.
type policy struct {
	abi      int
	handled  unix.LandlockRulesetAttr
	rules    []unix.LandlockPathBeneathAttr
	writable []string
}

func newPolicy(abi int, grants []grant) *policy {
	p := &policy{abi: abi, handled: unix.LandlockRulesetAttr{Handled_access_fs: ownRights | nodeRights}}
	if abi < proc.SocketABI {
		p.handled.Handled_access_fs &^= unix.LANDLOCK_ACCESS_FS_RESOLVE_UNIX
	}
	if abi >= proc.ScopeABI {
		p.handled.Scoped = unix.LANDLOCK_SCOPE_SIGNAL | unix.LANDLOCK_SCOPE_ABSTRACT_UNIX_SOCKET
	}
	p.rules = p.open(grants)
	for _, g := range grants {
		if g.access == write {
			p.writable = append(p.writable, g.path)
		}
	}
	return p
}

// open turns grants into rules. A path that cannot be opened stays closed.
func (p *policy) open(grants []grant) []unix.LandlockPathBeneathAttr {
	var rules []unix.LandlockPathBeneathAttr
	for _, g := range grants {
		rights := g.access.rights() & p.handled.Handled_access_fs
		fd, err := unix.Open(g.path, unix.O_PATH|unix.O_CLOEXEC|unix.O_DIRECTORY, 0)
		if errors.Is(err, unix.ENOTDIR) {
			rights &= fileRights
			fd, err = unix.Open(g.path, unix.O_PATH|unix.O_CLOEXEC, 0)
		}
		if err == nil {
			rules = append(rules, unix.LandlockPathBeneathAttr{Allowed_access: rights, Parent_fd: int32(fd)})
		}
	}
	return rules
}

func (p *policy) confine(readable, writable []string) (*proc.Confinement, error) {
	var grants []grant
	for _, path := range readable {
		grants = append(grants, grant{path, read})
	}
	for _, path := range writable {
		grants = append(grants, grant{path, write})
	}
	own := p.open(grants)
	defer closeRules(own)
	fd, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&p.handled)), unsafe.Sizeof(p.handled), 0)
	if errno != 0 {
		return nil, errno
	}
	ruleset := os.NewFile(fd, "ruleset")
	for _, rule := range slices.Concat(p.rules, own) {
		_, _, errno := unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, fd, unix.LANDLOCK_RULE_PATH_BENEATH, uintptr(unsafe.Pointer(&rule)), 0, 0, 0)
		if errno != 0 {
			return nil, errors.Join(errno, ruleset.Close())
		}
	}
	return &proc.Confinement{Ruleset: ruleset, ABI: p.abi, Writable: slices.Concat(p.writable, writable)}, nil
}

func (p *policy) close() {
	closeRules(p.rules)
	p.rules = nil
}

func closeRules(rules []unix.LandlockPathBeneathAttr) {
	for _, rule := range rules {
		_ = unix.Close(int(rule.Parent_fd))
	}
}
