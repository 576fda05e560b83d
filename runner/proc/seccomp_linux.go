package proc

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// filter is a piece of a seccomp program.
type filter = []unix.SockFilter

// Offsets in struct seccomp_data. An argument's low half comes first on both architectures.
const (
	callField = 0
	archField = 4
	argument0 = 16
	argument1 = 24
)

func load(field uint32) filter {
	return filter{{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: field}}
}

func verdict(action uint32) filter { return filter{{Code: unix.BPF_RET | unix.BPF_K, K: action}} }

func refuse(errno unix.Errno) filter { return verdict(unix.SECCOMP_RET_ERRNO | uint32(errno)) }

// when runs body if the loaded value compares as test says.
func when(test uint16, value uint32, body ...filter) filter {
	steps := slices.Concat(body...)
	return append(filter{{Code: unix.BPF_JMP | test | unix.BPF_K, K: value, Jf: uint8(len(steps))}}, steps...)
}

func whenIs(value uint32, body ...filter) filter { return when(unix.BPF_JEQ, value, body...) }

// onCall gives a system call to body, and allows what body does not decide.
func onCall(call uint32, body ...filter) filter {
	return whenIs(call, slices.Concat(body...), verdict(unix.SECCOMP_RET_ALLOW))
}

// guardSockets stands in for the Landlock of newer kernels. It returns the file on which the thread's
// connect calls wait for approval. Where the helper cannot take them over, that is -1,
// and the thread can make no unix socket but a pair.
func guardSockets(abi int) (listener int, err error) {
	rules := onCall(unix.SYS_IO_URING_SETUP, refuse(unix.ENOSYS)) // a ring connects without a system call
	if abi < ScopeABI {
		rules = append(rules, spareHelper()...)
	}
	if canConnectForOthers() {
		const typeMask = 0xf
		// A datagram needs no connection, so it would pass unseen.
		noDatagrams := slices.Concat(load(argument1), filter{{Code: unix.BPF_ALU | unix.BPF_AND | unix.BPF_K, K: typeMask}},
			whenIs(unix.SOCK_DGRAM, refuse(unix.EACCES)), whenIs(unix.SOCK_RAW, refuse(unix.EACCES)))
		listener, err = install(unix.SECCOMP_FILTER_FLAG_NEW_LISTENER|unix.SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV, rules,
			onCall(unix.SYS_SOCKET, load(argument0), whenIs(unix.AF_UNIX, noDatagrams)),
			onCall(unix.SYS_CONNECT, verdict(unix.SECCOMP_RET_USER_NOTIF)))
		if !errors.Is(err, unix.EBUSY) { // a process has one listener at most, and a container may have taken it
			return listener, err
		}
	}
	_, err = install(0, rules, onCall(unix.SYS_SOCKET, load(argument0), whenIs(unix.AF_UNIX, refuse(unix.EACCES))))
	return -1, err
}

// spareHelper refuses a kill aimed at the helper, at omk-ci or at everyone.
func spareHelper() filter {
	body := load(argument0)
	for _, pid := range []int{os.Getpid(), -os.Getpid(), os.Getppid(), -1} {
		body = append(body, whenIs(uint32(pid), refuse(unix.EPERM))...)
	}
	return onCall(unix.SYS_KILL, body)
}

// install applies rules to this thread. Calls of another architecture have other numbers, so they all fail.
func install(flags uintptr, rules ...filter) (int, error) {
	arch, known := map[string]uint32{"amd64": unix.AUDIT_ARCH_X86_64, "arm64": unix.AUDIT_ARCH_AARCH64}[runtime.GOARCH]
	if !known {
		return -1, fmt.Errorf("no filter for %s", runtime.GOARCH)
	}
	const firstX32Call = 1 << 30
	program := slices.Concat(
		load(archField),
		whenIs(arch, load(callField), when(unix.BPF_JGE, firstX32Call, refuse(unix.ENOSYS)),
			slices.Concat(rules...), verdict(unix.SECCOMP_RET_ALLOW)),
		refuse(unix.ENOSYS))
	header := unix.SockFprog{Len: uint16(len(program)), Filter: &program[0]}
	fd, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER,
		flags|unix.SECCOMP_FILTER_FLAG_SPEC_ALLOW, uintptr(unsafe.Pointer(&header)))
	if errno != 0 {
		return -1, errno
	}
	return int(fd), nil
}
