package sandbox

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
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

	mu     sync.Mutex
	latest map[string]ruleset // by home
}

// ruleset serves the next box in the same home too, if that is granted the very same files.
type ruleset struct {
	file   *os.File
	grants []identity
}

// identity tells a rule's file from any other, even one that has taken over its path.
type identity struct{ device, inode, rights uint64 }

func newPolicy(abi int, grants []grant) *policy {
	p := &policy{abi: abi, latest: map[string]ruleset{}}
	p.handled.Handled_access_fs = ownRights | nodeRights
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

// confine returns what holds the box in home. It lasts until the next call for that home.
func (p *policy) confine(home string, readable, writable []string) (*proc.Confinement, error) {
	var grants []grant
	for _, path := range readable {
		grants = append(grants, grant{path, read})
	}
	for _, path := range writable {
		grants = append(grants, grant{path, write})
	}
	own := p.open(grants)
	defer closeRules(own)
	identities := make([]identity, len(own))
	for i, rule := range own {
		var stat unix.Stat_t
		if err := unix.Fstat(int(rule.Parent_fd), &stat); err != nil {
			return nil, err
		}
		identities[i] = identity{stat.Dev, stat.Ino, rule.Allowed_access}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if old := p.latest[home]; !slices.Equal(old.grants, identities) {
		file, err := p.createRuleset(own)
		if err != nil {
			return nil, err
		}
		_ = old.file.Close() // nil at first
		p.latest[home] = ruleset{file, identities}
	}
	return &proc.Confinement{Ruleset: p.latest[home].file, ABI: p.abi, Writable: slices.Concat(p.writable, writable)}, nil
}

func (p *policy) createRuleset(own []unix.LandlockPathBeneathAttr) (*os.File, error) {
	fd, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&p.handled)), unsafe.Sizeof(p.handled), 0)
	if errno != 0 {
		return nil, errno
	}
	file := os.NewFile(fd, "ruleset")
	for _, rule := range slices.Concat(p.rules, own) {
		_, _, errno := unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, fd, unix.LANDLOCK_RULE_PATH_BENEATH, uintptr(unsafe.Pointer(&rule)), 0, 0, 0)
		if errno != 0 {
			return nil, errors.Join(errno, file.Close())
		}
	}
	return file, nil
}

func (p *policy) close() {
	closeRules(p.rules)
	for _, set := range p.latest {
		_ = set.file.Close()
	}
	p.rules, p.latest = nil, nil
}

func closeRules(rules []unix.LandlockPathBeneathAttr) {
	for _, rule := range rules {
		_ = unix.Close(int(rule.Parent_fd))
	}
}
