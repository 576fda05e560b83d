package proc

import (
	"fmt"
	"os"
	"runtime"

	"golang.org/x/sys/unix"
)

// spawn starts the command. Restrictions belong to a thread and pass to its children, so a
// confined command is forked from a thread that is thrown away, and the helper stays free for the next.
func spawn(r request) (pid int, err error) {
	if r.ABI == 0 {
		return forkExec(r)
	}
	listener := -1
	onThrowawayThread(func() {
		err = confineThread(r)
		if err == nil && r.ABI < SocketABI {
			listener, err = guardSockets(r.ABI)
			err = os.NewSyscallError("seccomp", err)
		}
		if err == nil {
			pid, err = forkExec(r)
		}
	})
	if listener >= 0 {
		go serveConnects(listener, r.Writable)
	}
	return pid, err
}

func onThrowawayThread(work func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		runtime.LockOSThread() // a goroutine that ends while locked takes its thread along
		if unix.Gettid() == unix.Getpid() {
			// But not the main thread, which also stands for the process when a signal is checked.
			defer runtime.UnlockOSThread()
			onThrowawayThread(work)
			return
		}
		work()
	}()
	<-done
}

func confineThread(r request) error {
	// With no new privileges, sudo is an ordinary program, and root does not regain capabilities.
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return fmt.Errorf("give up new privileges: %w", err)
	}
	if err := dropCapabilities(); err != nil {
		return fmt.Errorf("drop capabilities: %w", err)
	}
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, uintptr(r.files[3]), 0, 0); errno != 0 {
		return fmt.Errorf("apply Landlock: %w", errno)
	}
	return nil
}

// dropCapabilities leaves root only its power over file modes and owners, which tar and package managers expect.
func dropCapabilities() error {
	const kept = 1<<unix.CAP_CHOWN | 1<<unix.CAP_DAC_OVERRIDE | 1<<unix.CAP_FOWNER
	header := unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}
	var sets [2]unix.CapUserData
	if err := unix.Capget(&header, &sets[0]); err != nil {
		return err
	}
	sets = [2]unix.CapUserData{{Effective: sets[0].Effective & kept, Permitted: sets[0].Permitted & kept}}
	return unix.Capset(&header, &sets[0])
}
