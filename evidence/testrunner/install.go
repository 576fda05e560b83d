package testrunner

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"omk-ci/evidence/testreport"
)

//go:embed probes
var probes embed.FS

// Site is where a command is about to run.
type Site struct {
	Workspace *os.Root
	Temp      *os.Root // empty, and open to the command
	Getenv    func(name string) string
}

// Install writes the probes. It returns the variables that put them in force, and where reports may appear.
func (p Plan) Install(site Site) (env []string, watches []testreport.Watch, err error) {
	var shims []string
	for _, r := range runners() {
		if !p.reaches(r, site) {
			continue
		}
		if r.junit != "" {
			watches = append(watches, testreport.Watch{Root: site.Workspace, Pattern: r.junit, Parse: testreport.JUnit})
			continue
		}
		probeDir, reportDir := path.Join("omk-ci", r.name), path.Join("omk-ci", r.name, "reports")
		if err := r.write(site.Temp, probeDir, reportDir); err != nil {
			return nil, nil, fmt.Errorf("write the probes for %s: %w", r.name, err)
		}
		watches = append(watches,
			testreport.Watch{Root: site.Temp, Pattern: reportDir + "/*.out", Parse: r.parse},
			testreport.Watch{Root: site.Temp, Pattern: reportDir + "/**/*.xml", Parse: testreport.JUnit})
		probeDir, reportDir = filepath.Join(site.Temp.Name(), probeDir), filepath.Join(site.Temp.Name(), reportDir)
		if r.env != nil {
			env = append(env, r.env(probeDir, reportDir, site.Getenv)...)
		}
		// A shim for a program that is not installed would mislead "command -v".
		if r.shim != "" && onPath(r.shim, site.Getenv("PATH")) {
			shims = append(shims, filepath.Join(probeDir, "bin"))
		}
	}
	// The probes set OMK_CI_IN_TESTS, so that a runner which a test starts is left alone.
	return append(env, "OMK_CI_IN_TESTS=", "PATH="+strings.Join(append(shims, site.Getenv("PATH")), ":")), watches, nil
}

func (p Plan) reaches(r runner, site Site) bool {
	switch how := p.uses[r.name]; {
	case how != unnamed:
		return how != idles && how != negates
	case p.Indirect && r.junit != "": // spares other projects a walk of the whole workspace
		_, err := site.Workspace.Lstat("pom.xml")
		return err == nil
	}
	return p.Indirect
}

func (r runner) write(temp *os.Root, probeDir, reportDir string) error {
	source := path.Join("probes", r.name)
	return errors.Join(temp.MkdirAll(reportDir, 0o700), fs.WalkDir(probes, source, func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		target := probeDir + strings.TrimPrefix(name, source)
		if entry.IsDir() {
			return temp.MkdirAll(target, 0o700)
		}
		text, err := probes.ReadFile(name)
		if err != nil {
			return err
		}
		return writeExecutable(temp, target, strings.NewReplacer("@STARTS@", r.starts, "@IDLE@", r.idle).Replace(string(text)))
	}))
}

// writeExecutable holds off forks: a child that inherited the open file would make it "text file busy".
func writeExecutable(root *os.Root, name, text string) error {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return root.WriteFile(name, []byte(text), 0o700)
}

func onPath(program, searchPath string) bool {
	return slices.ContainsFunc(filepath.SplitList(searchPath), func(dir string) bool {
		_, err := exec.LookPath(filepath.Join(dir, program))
		return err == nil
	})
}
