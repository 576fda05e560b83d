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
	children := map[int][]int{}
	for _, p := range listProcesses() {
		children[p.parent] = append(children[p.parent], p.pid)
	}
	for queue := children[os.Getpid()]; len(queue) > 0; queue = queue[1:] {
		pid := queue[0]
		_ = syscall.Kill(pid, signal) // it may have just ended
		queue = append(queue, children[pid]...)
		delete(children, pid)
	}
}

// killSession ends what can still be traced to a helper that was itself killed.
func killSession(helper int) {
	for _, p := range listProcesses() {
		if p.session == helper {
			_ = syscall.Kill(-p.group, syscall.SIGKILL) // the group may have just ended
		}
	}
}

type process struct{ pid, parent, group, session int }

func listProcesses() []process {
	var processes []process
	folders, _ := filepath.Glob("/proc/[0-9]*") // fails only for a bad pattern
	for _, folder := range folders {
		stat, err := os.ReadFile(folder + "/stat")
		if err != nil {
			continue
		}
		// The line is "PID (NAME) STATE PARENT GROUP SESSION ...", and the process chooses NAME.
		var p process
		withoutName := filepath.Base(folder) + string(stat[bytes.LastIndexByte(stat, ')')+1:])
		if _, err := fmt.Sscan(withoutName, &p.pid, new(string), &p.parent, &p.group, &p.session); err == nil {
			processes = append(processes, p)
		}
	}
	return processes
}
