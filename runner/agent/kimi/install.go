// Package kimi finds the Kimi Code CLI, and runs one turn of it in a box.
//
// Kimi gets a home and a configuration made for that turn, which name the gateway and its token.
// It never sees the key or the user's own settings.
package kimi

import (
	"bufio"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"omk-ci/evidence/plain"
	"omk-ci/evidence/record"
)

// Version is the oldest Kimi that works, and the one that the tests run.
const Version = "2.12.0"

const (
	nodeVersion = "24.15.0"
	installKimi = "run `npm install -g @moonshot-ai/kimi-code@" + Version + "`, or point OMK_KIMI at it"
	installNode = "put Node.js " + nodeVersion + " or later on PATH"
)

// Install is a Kimi that is known to be recent enough, with the programs that it needs.
type Install struct {
	kimi, node, ripgrep string // node is empty unless kimi is a Node script
	cache               string // the compile cache; empty if there is no place for one
}

// Find looks for OMK_KIMI, or else for kimi on PATH. Its errors are of class preflight, and name the cure.
// Node and ripgrep beside OMK_KIMI win over those on PATH, which leaves the project its own Node.
func Find(cacheRoot string) (*Install, error) {
	chosen := os.Getenv("OMK_KIMI")
	install := &Install{kimi: lookPath(cmp.Or(chosen, "kimi"))}
	if install.kimi == "" {
		return nil, record.Preflightf("Kimi Code is not installed (found no %s): %s", cmp.Or(chosen, "kimi on PATH"), installKimi)
	}
	companion := func(name string) string {
		if chosen == "" {
			return lookPath(name)
		}
		return cmp.Or(lookPath(filepath.Join(filepath.Dir(install.kimi), name)), lookPath(name))
	}
	if isNodeScript(install.kimi) {
		if install.node = companion("node"); install.node == "" {
			return nil, record.Preflightf("Kimi Code needs Node.js, which is not installed: %s", installNode)
		}
	}
	if err := install.checkOnce(cacheRoot); err != nil {
		return nil, err
	}
	if install.ripgrep = companion("rg"); install.ripgrep == "" {
		return nil, record.Preflightf("Kimi Code needs ripgrep (rg), which is not on PATH: install the ripgrep package")
	}
	return install, nil
}

func lookPath(name string) string {
	path, err := exec.LookPath(name)
	if err == nil {
		path, _ = filepath.Abs(path) // empty if it fails
	}
	if err != nil {
		return ""
	}
	return path
}

func isNodeScript(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	first, _ := bufio.NewReader(file).ReadSlice('\n') // a binary may have no line break
	return strings.HasPrefix(string(first), "#!") && strings.HasSuffix(string(first), "node\n")
}

// checkOnce checks the versions, which also fills the compile cache: Kimi does that here, where no
// worker's code runs, and workers only read it. A stamp saves later runs the second that this takes.
func (i *Install) checkOnce(cacheRoot string) error {
	cache := filepath.Join(cacheRoot, "kimi")
	if cacheRoot == "" || os.MkdirAll(cache, 0o700) != nil {
		return i.checkVersions()
	}
	i.cache = cache
	stamp := filepath.Join(cache, "checked-"+i.identity())
	if _, err := os.Stat(stamp); err == nil {
		return nil
	}
	if err := i.checkVersions(); err != nil {
		return err
	}
	_ = os.WriteFile(stamp, nil, 0o600) // without it, the next run checks again
	return nil
}

// identity changes when either program is replaced, or more is asked of it.
func (i *Install) identity() string {
	hash := sha256.New()
	fmt.Fprintln(hash, Version, nodeVersion, i.argv())
	for _, program := range []string{i.kimi, i.node} {
		if info, err := os.Stat(program); err == nil {
			fmt.Fprintln(hash, realPath(program), info.Size(), info.ModTime().UnixNano())
		}
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}

func (i *Install) checkVersions() error {
	if i.node != "" {
		if err := i.requireVersion("Node.js", []string{i.node}, nodeVersion, installNode); err != nil {
			return err
		}
	}
	return i.requireVersion("Kimi Code", i.argv(), Version, installKimi)
}

func (i *Install) requireVersion(name string, argv []string, oldest, cure string) error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, argv[0], append(argv[1:], "--version")...)
	command.Env = append(i.environment(), "PATH="+os.Getenv("PATH"), "HOME="+os.Getenv("HOME"))
	command.Dir, command.WaitDelay = "/", time.Second
	output, err := command.CombinedOutput()
	program, found := argv[len(argv)-1], parseVersion(string(output))
	switch {
	case err != nil || found == nil:
		return record.Preflightf("`%s --version` gave no version (%s): %s", program, plain.Line(cmp.Or(string(output), fmt.Sprint(err)), 200), cure)
	case slices.Compare(found, parseVersion(oldest)) < 0:
		return record.Preflightf("%s %d.%d.%d at %s is older than %s: %s", name, found[0], found[1], found[2], program, oldest, cure)
	}
	return nil
}

func parseVersion(text string) (numbers []int) {
	for part := range strings.SplitSeq(regexp.MustCompile(`\d+\.\d+\.\d+`).FindString(text), ".") {
		number, err := strconv.Atoi(part)
		if err != nil {
			return nil
		}
		numbers = append(numbers, number)
	}
	return numbers
}

// Readable lists what a box must be able to read to run Kimi.
func (i *Install) Readable() []string {
	paths := []string{realPath(i.kimi), realPath(i.ripgrep), i.cache}
	if i.node != "" {
		// Kimi's package is the folder above dist/, and a packaged Node has its libraries and TLS settings beside bin/.
		node := realPath(i.node)
		paths = append(paths, node, filepath.Join(node, "../../lib"), filepath.Join(node, "../../ssl/openssl.cnf"))
		if dist := filepath.Dir(realPath(i.kimi)); filepath.Base(dist) == "dist" {
			paths = append(paths, filepath.Dir(dist))
		}
	}
	return slices.DeleteFunc(paths, func(path string) bool {
		_, err := os.Stat(path)
		return err != nil
	})
}

func realPath(path string) string {
	resolved, _ := filepath.EvalSymlinks(path) // empty if it fails
	return cmp.Or(resolved, path)
}
