package sandbox

import (
	_ "embed"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
)

//go:embed go.bash
var goShimScript []byte

// goShim spares each box the compiling of a Go project's dependencies. Go keys compiled code by folder,
// and a box's own module cache is a folder of its own.
type goShim struct {
	bin     string
	install func() (bool, error) // false where go is not installed, for a shim would mislead "command -v"
}

func newGoShim(dir string) *goShim {
	bin := filepath.Join(dir, "bin")
	return &goShim{bin, sync.OnceValues(func() (bool, error) {
		if _, missing := exec.LookPath("go"); missing != nil {
			return false, nil //nolint:nilerr // then there is nothing to stand in for
		}
		if err := os.Mkdir(bin, 0o700); err != nil {
			return false, err
		}
		// Scripts look for it beside go.
		if gofmt, err := exec.LookPath("gofmt"); err == nil {
			if err := os.Symlink(gofmt, filepath.Join(bin, "gofmt")); err != nil {
				return false, err
			}
		}
		syscall.ForkLock.RLock() // a child that inherited the open file would make it "text file busy"
		defer syscall.ForkLock.RUnlock()
		return true, os.WriteFile(filepath.Join(bin, "go"), goShimScript, 0o700)
	})}
}

// shimGo puts the shim first on the box's PATH.
func (b *Box) shimGo() error {
	s := b.sandbox
	if installed, err := s.goShim.install(); !installed || err != nil {
		return err
	}
	var shared []string
	if s.Enforced() { // nothing else keeps them read-only
		if users := s.host.goModuleCache(); s.host.usable(users) && exists(users) {
			shared = append(shared, users) // not resolved: the user's build cache knows it by this name
		}
		if b.home.setUp != "" {
			shared = append(shared, filepath.Join(b.home.setUp, goModuleCache))
		}
	}
	b.env = append(b.env, "PATH="+s.goShim.bin+":"+b.Getenv("PATH"), "OMK_CI_GO_MODULES="+strings.Join(shared, ":"))
	return nil
}
