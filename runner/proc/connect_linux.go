package proc

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

// An older Landlock lets a command connect to any unix socket, Docker's included, and seccomp cannot
// read an address. So the helper makes each connection itself, from its own copy of the address:
// one that it had only approved could be swapped before the kernel reads it.

// notification is struct seccomp_notif for a connect call.
type notification struct {
	id                    uint64
	thread                uint32
	_                     [20]byte
	socket, address, size uint64
	_                     [3]uint64
}

// decision is struct seccomp_notif_resp.
type decision struct {
	id    uint64
	_     int64
	errno int32
	_     uint32
}

// canConnectForOthers is false where a container or Yama keeps the helper from its children's sockets.
var canConnectForOthers = sync.OnceValue(func() bool {
	scope, _ := os.ReadFile("/proc/sys/kernel/yama/ptrace_scope") // absent without Yama
	if len(scope) > 0 && scope[0] > '1' {
		return false
	}
	fd, err := borrowFile(os.Getpid(), int(os.Stdout.Fd()))
	return err == nil && unix.Close(fd) == nil
})

// serveConnects answers until the command's last process is gone.
func serveConnects(listener int, writable []string) {
	var pending sync.WaitGroup
	for {
		state := []unix.PollFd{{Fd: int32(listener), Events: unix.POLLIN}}
		if _, err := unix.Poll(state, -1); errors.Is(err, unix.EINTR) {
			continue
		}
		if state[0].Revents&unix.POLLIN == 0 {
			break
		}
		var call notification
		if ioctl(listener, unix.SECCOMP_IOCTL_NOTIF_RECV, unsafe.Pointer(&call)) != 0 {
			continue // the caller was interrupted
		}
		pending.Go(func() {
			answer := decision{id: call.id}
			if err := connectFor(listener, call, writable); err != nil {
				errno := unix.EACCES
				errors.As(err, &errno)
				answer.errno = -int32(errno)
			}
			_ = ioctl(listener, unix.SECCOMP_IOCTL_NOTIF_SEND, unsafe.Pointer(&answer)) // the caller may be dead
		})
	}
	pending.Wait()
	_ = unix.Close(listener)
}

func ioctl(fd int, request uintptr, argument unsafe.Pointer) unix.Errno {
	for {
		if _, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(fd), request, uintptr(argument)); errno != unix.EINTR {
			return errno
		}
	}
}

func connectFor(listener int, call notification, writable []string) error {
	const familySize, maxAddressSize = 2, 128
	size := int(int32(call.size))
	if size < familySize || size > maxAddressSize {
		return unix.EINVAL
	}
	address := make([]byte, size)
	local := []unix.Iovec{{Base: &address[0]}}
	local[0].SetLen(size)
	if _, err := unix.ProcessVMReadv(int(call.thread), local, []unix.RemoteIovec{{Base: uintptr(call.address), Len: size}}, 0); err != nil {
		return err
	}
	pid, err := processOf(call.thread)
	if err != nil {
		return err
	}
	socket, err := borrowFile(pid, int(int32(call.socket)))
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	if errno := ioctl(listener, unix.SECCOMP_IOCTL_NOTIF_ID_VALID, unsafe.Pointer(&call.id)); errno != 0 {
		return errno // the caller died, and its id may be another's by now
	}
	if binary.NativeEndian.Uint16(address) == unix.AF_UNIX {
		path, _, _ := bytes.Cut(address[familySize:], []byte{0})
		return connectInside(writable, socket, call.thread, string(path))
	}
	if _, _, errno := unix.Syscall(unix.SYS_CONNECT, uintptr(socket), uintptr(unsafe.Pointer(&address[0])), uintptr(size)); errno != 0 {
		return errno
	}
	return nil
}

// connectInside connects to a unix socket only if it really lies in one of the folders.
func connectInside(folders []string, socket int, thread uint32, path string) error {
	if path == "" { // an abstract socket, which may be anyone's
		return unix.EPERM
	}
	if !filepath.IsAbs(path) {
		path = fmt.Sprintf("/proc/%d/cwd/%s", thread, path)
	}
	target, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(target)
	pinned := fmt.Sprintf("/proc/self/fd/%d", target)
	actual, err := os.Readlink(pinned)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(actual+"/", folder+"/") }) {
		return unix.EACCES
	}
	return unix.Connect(socket, &unix.SockaddrUnix{Name: pinned})
}

func processOf(thread uint32) (pid int, err error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", thread))
	if err != nil {
		return 0, err
	}
	_, rest, _ := strings.Cut(string(status), "\nTgid:")
	_, err = fmt.Sscan(rest, &pid)
	return pid, err
}

// borrowFile duplicates an open file of another process.
func borrowFile(pid, fd int) (int, error) {
	process, err := unix.PidfdOpen(pid, 0)
	if err != nil {
		return -1, err
	}
	defer unix.Close(process)
	return unix.PidfdGetfd(process, fd, 0)
}
