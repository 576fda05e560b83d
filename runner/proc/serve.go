package proc

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"
)

const (
	maxCancelGrace = 1500 * time.Millisecond // a CI runner does not wait long for a cancelled job
	sweepInterval  = 10 * time.Millisecond
	sweepLimit     = 10 * time.Second // for processes that cannot be killed, such as an unsandboxed sudo's
)

// serve is the life of a helper. Its line to omk-ci is its standard input.
func serve() error {
	if err := errors.Join(hideMemory(), adoptOrphans()); err != nil {
		return err
	}
	line, err := newLine(os.Stdin)
	if err != nil {
		return err
	}
	ctx, hangUp := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
	defer hangUp()
	deaths := make(chan os.Signal, 1)
	signal.Notify(deaths, syscall.SIGCHLD)
	requests := make(chan request)
	go func() {
		defer hangUp()
		for r, err := line.receive(); err == nil; r, err = line.receive() {
			requests <- r
		}
	}()
	for {
		select {
		case <-ctx.Done():
			return nil
		case r := <-requests:
			answer, clean := supervise(ctx, r, deaths)
			if !clean {
				return errors.New("a process cannot be killed")
			}
			if err := line.encoder.Encode(answer); err != nil {
				return err
			}
		}
	}
}

// supervise runs one command, and tells whether all of its processes are gone.
func supervise(ctx context.Context, r request, deaths <-chan os.Signal) (answer reply, clean bool) {
	pid, err := spawn(r)
	for _, file := range r.files {
		_ = syscall.Close(file)
	}
	if err != nil {
		return reply{Problem: err.Error()}, true
	}
	f := &family{leader: pid, deaths: deaths}
	limited := ctx
	if r.Timeout > 0 {
		var stop func()
		limited, stop = context.WithTimeout(ctx, r.Timeout)
		defer stop()
	}
	f.await(limited)
	timedOut := !f.ended && ctx.Err() == nil
	if !f.ended && r.Grace > 0 {
		signalFamily(pid, syscall.SIGTERM)
		grace, stop := context.WithTimeout(context.Background(), r.Grace)
		defer stop()
		defer context.AfterFunc(ctx, func() { time.AfterFunc(maxCancelGrace, stop) })()
		f.await(grace)
	}
	clean = f.sweep()
	return reply{Exit: Exit{Code: f.code, TimedOut: timedOut}}, clean
}

// forkExec gives the command a group of its own. It stays in the helper's session, which has no terminal to type into.
func forkExec(r request) (int, error) {
	return syscall.ForkExec(r.Path, r.Argv, &syscall.ProcAttr{
		Dir: r.Dir, Env: r.Env,
		Files: []uintptr{uintptr(r.files[0]), uintptr(r.files[1]), uintptr(r.files[2])},
		Sys:   &syscall.SysProcAttr{Setpgid: true},
	})
}

// family is a command's first process and all that descend from it.
type family struct {
	leader int
	deaths <-chan os.Signal
	ended  bool // the leader has
	code   int
}

// await waits for the leader's end, or ctx's.
func (f *family) await(ctx context.Context) {
	for !f.ended {
		select {
		case <-f.deaths:
			f.reap()
		case <-ctx.Done():
			return
		}
	}
}

// reap collects the dead, and tells whether any child still lives.
func (f *family) reap() bool {
	for {
		var status syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &status, syscall.WNOHANG, nil)
		if pid <= 0 {
			return !errors.Is(err, syscall.ECHILD)
		}
		if pid == f.leader && !f.ended {
			f.ended, f.code = true, status.ExitStatus()
			if status.Signaled() {
				f.code = 128 + int(status.Signal())
			}
		}
	}
}

// sweep kills until nobody is left, as a process may fork while its family is listed.
func (f *family) sweep() bool {
	_ = syscall.Kill(-f.leader, syscall.SIGKILL) // the group may be empty
	for start := time.Now(); f.reap(); {
		if time.Since(start) > sweepLimit {
			return false
		}
		signalFamily(f.leader, syscall.SIGKILL)
		select {
		case <-f.deaths:
		case <-time.After(sweepInterval):
		}
	}
	return true
}
