//go:build !linux

package proc

import "syscall"

// Only Linux can hide a process's memory, adopt orphans or confine a command.
// Elsewhere a command's family is its process group.

func hideMemory() error { return nil }

func adoptOrphans() error { return nil }

func killSession(int) {}

func spawn(r request) (int, error) { return forkExec(r) }

func signalFamily(leader int, signal syscall.Signal) { _ = syscall.Kill(-leader, signal) }

func socketPair() ([2]int, error) {
	syscall.ForkLock.RLock() // no fork may come between making the sockets and marking them
	defer syscall.ForkLock.RUnlock()
	pair, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err == nil {
		syscall.CloseOnExec(pair[0])
		syscall.CloseOnExec(pair[1])
	}
	return pair, err
}
