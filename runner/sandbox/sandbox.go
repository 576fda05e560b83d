// Package sandbox gives each worker, set-up and gate a box: its tree, a home and temp folder of its own,
// an allow-listed environment and, under Landlock, nothing else but the system and the toolchains to read.
//
// A box's caches start warm, from the user's and from boxes that the caller vouches for. Nothing
// that any other box wrote is ever seen again. The network is not restricted.
package sandbox

import (
	"errors"
	"io/fs"
	"os"
	"strings"

	"omk-ci/evidence/record"
	"omk-ci/runner/proc"
)

// Mode says what happens where the sandbox cannot be enforced.
type Mode string

// The modes. The environment, the private home and the end of all processes hold in each.
const (
	Require Mode = "require" // refuse to run
	Auto    Mode = "auto"    // run without it
	Off     Mode = "off"     // do not even try
)

// IsEnforced reports whether boxes are confined in this mode, on this machine.
func (m Mode) IsEnforced() bool {
	_, unsupported := Support()
	return m != Off && unsupported == nil
}

// Config describes the sandbox of one run.
type Config struct {
	Mode        Mode
	Root        string   // a private temporary folder
	Checkout    string   // the user's; "" in a replay
	Read, Write []string // the spec's: absolute, under ~, or relative to the checkout
	Env         map[string]string
	Secrets     []string // names of variables passed on from the job
	Project     fs.FS    // the base tree: tells which cached packages matter, and what is tracked

	// NoUserBuildCache withholds the user's compiled code, which may hold hidden tests.
	NoUserBuildCache bool

	maxABI int // lets tests imitate an older kernel
}

// Sandbox opens boxes. It is safe for concurrent use.
type Sandbox struct {
	dir      string
	host     *host
	policy   *policy // nil when not enforced
	homes    *homes
	goShim   *goShim
	hasGoSum bool // the base does
	pool     proc.Pool
}

// New prepares a sandbox. Under Require it fails with class sandbox where that cannot be enforced.
func New(c Config) (_ *Sandbox, err error) {
	abi, err := c.abi()
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(c.Root, 0o700); err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(resolve(c.Root), "")
	if err != nil {
		return nil, err
	}
	s := &Sandbox{dir: dir, goShim: newGoShim(dir), hasGoSum: readLocks(c.Project, "go.sum") != ""}
	defer func() {
		if err != nil {
			err = errors.Join(err, s.Close())
		}
	}()
	if s.host, err = inspectHost(c); err != nil {
		return nil, err
	}
	if s.homes, err = newHomes(dir, s.host, c); err != nil {
		return nil, err
	}
	grants, err := s.host.specGrants(c)
	if err != nil {
		return nil, err
	}
	if abi > 0 {
		s.policy = newPolicy(abi, append(s.host.grants(), grants...))
	}
	return s, nil
}

// abi returns the version of Landlock to enforce, or 0 for none.
func (c Config) abi() (int, error) {
	if c.Mode == Off {
		return 0, nil
	}
	abi, err := landlockABI()
	switch {
	case err != nil && c.Mode != Auto:
		return 0, record.Failuref(record.ClassSandbox,
			"the sandbox cannot be enforced: %v\n  fix: set OMK_SANDBOX=auto to run without it", err)
	case c.maxABI > 0:
		return min(abi, c.maxABI), nil
	}
	return abi, nil
}

// Enforced tells whether boxes are confined.
func (s *Sandbox) Enforced() bool { return s.policy != nil }

// Close removes the sandbox's files. Its boxes must be closed first.
func (s *Sandbox) Close() error {
	s.pool.Close()
	if s.policy != nil {
		s.policy.close()
	}
	return RemoveAll(s.dir)
}

// Hint points at the spec's sandbox keys if a command's output looks like a denial, and is otherwise empty.
func Hint(output string) string {
	output = strings.ToLower(output)
	for _, sign := range []string{"permission denied", "eacces", "accessdeniedexception", "permissionerror"} {
		if strings.Contains(output, sign) {
			return "if the sandbox denied a path that the project needs, add it to sandbox.read or sandbox.write in the spec"
		}
	}
	return ""
}
