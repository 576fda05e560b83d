package proc

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"
)

// hideMemory closes this process's environment, memory and files in /proc to others of the same user.
func hideMemory() error { return unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0) }

func adoptOrphans() error { return unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) }

func socketPair() ([2]int, error) {
	return syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC, 0)
}

// signalFamily signals every descendant of this helper, whatever its group or session.
func signalFamily(_ int, signal syscall.Signal) {
	children := childrenByParent()
	for queue := children[os.Getpid()]; len(queue) > 0; queue = queue[1:] {
		pid := queue[0]
		_ = syscall.Kill(pid, signal) // it may have just ended
		queue = append(queue, children[pid]...)
		delete(children, pid)
	}
}

func childrenByParent() map[int][]int {
	children := map[int][]int{}
	folders, _ := filepath.Glob("/proc/[0-9]*") // fails only for a bad pattern
	for _, folder := range folders {
		stat, err := os.ReadFile(folder + "/stat")
		if err != nil {
			continue
		}
		// The line is "PID (NAME) STATE PARENT ...", and the process chooses NAME.
		var pid, parent int
		var state string
		afterName := stat[bytes.LastIndexByte(stat, ')')+1:]
		if _, err := fmt.Sscan(filepath.Base(folder)+string(afterName), &pid, &state, &parent); err == nil {
			children[parent] = append(children[parent], pid)
		}
	}
	return children
}
