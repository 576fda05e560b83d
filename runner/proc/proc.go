// Package proc runs commands so that no process outlives them, even if omk-ci itself is killed.
//
// A command is the child of a helper: a hidden copy of omk-ci that adopts every orphan, runs one command
// at a time, and ends them all when the command ends or when its line to omk-ci closes.
// What a command may touch is decided by package sandbox; this package only applies it.
package proc

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"omk-ci/runner/proc/gocache"
)

// Command is one program to run. Nil streams read nothing and discard.
type Command struct {
	Argv, Env      []string // Argv[0] is looked up in Env's PATH; of two settings the later wins
	Dir            string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Timeout        time.Duration // 0 for none
	Grace          time.Duration // between SIGTERM and SIGKILL
}

// Exit tells how a command ended. Death by a signal is 128 plus its number, as in a shell.
type Exit struct {
	Code     int
	TimedOut bool
}

// Confinement is what a command is held to, on Linux.
type Confinement struct {
	Ruleset  *os.File // of Landlock
	ABI      int      // the ruleset's; seccomp stands in for what it lacks
	Writable []string // the folders whose unix sockets are the command's own
}

// The versions of Landlock that add a protection.
const (
	ScopeABI  = 6 // signals and abstract sockets
	SocketABI = 9 // unix sockets with a path
)

const (
	helperFlag  = "--internal-helper"
	goCacheFlag = "--internal-go-cache"
)

// Main becomes the hidden helper if this process was started as one, and otherwise returns.
// It is the first line of main, and of each TestMain whose tests start commands.
func Main() {
	if len(os.Args) > 1 && os.Args[1] == helperFlag {
		exit(serve())
	}
	if len(os.Args) > 2 && os.Args[1] == goCacheFlag {
		exit(gocache.Serve(os.Stdin, os.Stdout, os.Args[2:]))
	}
}

// GoCacheProgram returns the GOCACHEPROG with which the omk-ci at self serves these layers; see package gocache.
func GoCacheProgram(self string, layers []string) string {
	words := append([]string{self, goCacheFlag}, layers...)
	for i, word := range words {
		if !strings.ContainsAny(word, " \t\r\n\"'") {
			continue // staticcheck reads the variable too, and knows no quotes
		}
		quote := `"` // the go command knows two quotes and no escapes
		if strings.Contains(word, quote) {
			quote = "'"
		}
		words[i] = quote + word + quote
	}
	return strings.Join(words, " ")
}

// exit skips os.Exit's hooks, which linger for a second under the race detector.
func exit(err error) {
	if err != nil {
		_, _ = os.Stderr.WriteString("omk-ci: " + err.Error() + "\n")
		syscall.Exit(1)
	}
	syscall.Exit(0)
}

// Terminate asks a process to end.
func Terminate(pid int) error {
	if pid <= 0 { // kill would take it for a whole group
		return syscall.ESRCH
	}
	return syscall.Kill(pid, syscall.SIGTERM)
}

// Getenv returns the value that a command with this environment sees.
func Getenv(env []string, name string) string {
	for _, entry := range slices.Backward(env) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

// program finds Argv[0] as a shell in the command's place would.
func (c Command) program() (string, error) {
	name, folders := c.Argv[0], []string{""}
	if !strings.Contains(name, "/") {
		folders = filepath.SplitList(Getenv(c.Env, "PATH"))
	}
	for _, folder := range folders {
		path := filepath.Join(folder, name)
		if !filepath.IsAbs(path) {
			path = filepath.Join(c.Dir, path)
		}
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0 {
			return path, nil
		}
	}
	return "", &exec.Error{Name: name, Err: exec.ErrNotFound}
}

// environment keeps the last setting of each name: programs disagree on which of two counts.
func (c Command) environment() []string {
	var env []string
	seen := make(map[string]bool, len(c.Env))
	for _, entry := range slices.Backward(c.Env) {
		if name, _, _ := strings.Cut(entry, "="); !seen[name] {
			seen[name] = true
			env = append(env, entry)
		}
	}
	slices.Reverse(env)
	return env
}
