// Package reach follows gate commands through scripts, makefiles and npm scripts, to find what they
// run in order to check the work.
//
// It reads the base tree and runs nothing, so it sees only what is written out: a path that a
// script computes at run time is not followed. A file that is only an argument is never a checker.
package reach

import (
	"io/fs"
	"path"
	"strings"
)

// Reach is what a set of commands runs. Its paths start at the top of the repository, and need not exist.
type Reach struct {
	Files     map[string]string // checkers, with the reason
	Patterns  map[string]string // globs of more checkers, with the reason
	Programs  map[string]bool   // what a command runs or sources, checker or not, unless it reads their output
	Sourced   []string          // globs of files that a checker sources
	Scripts   map[Script]bool   // package.json scripts
	Tools     map[string]bool   // programs from outside the repository, by name
	Arguments map[string]bool   // every word that could be a path or a glob
	Roots     map[string]bool   // folders in which a command runs
	// Missing is true if a command needs a manifest or makefile that does not exist.
	Missing bool
	// RunsOwn is true if a command starts a program of the repository by its path, or one whose name is computed.
	RunsOwn bool
}

// Script is a script of the package.json in Dir.
type Script struct {
	Dir  string // or AnyWorkspace
	Name string
}

// AnyWorkspace stands for a Dir that is chosen by a filter, or not at all.
const AnyWorkspace = "*"

// maxSteps ends the trace of scripts that call each other with ever new folders.
const maxSteps = 500_000

// Trace follows shell commands that start at the top of the tree.
func Trace(tree fs.FS, commands []string) *Reach {
	t := &tracer{tree: tree, seen: map[string]bool{}, Reach: &Reach{
		Files: map[string]string{}, Programs: map[string]bool{}, Patterns: map[string]string{}, Scripts: map[Script]bool{},
		Tools: map[string]bool{}, Arguments: map[string]bool{}, Roots: map[string]bool{},
	}}
	for _, command := range commands {
		t.shell(newScope(".", ""), command)
	}
	return t.Reach
}

type tracer struct {
	*Reach
	tree  fs.FS
	seen  map[string]bool
	steps int
}

// first reports whether this is the first visit, which breaks cycles.
func (t *tracer) first(key ...string) bool {
	joined := strings.Join(key, "\x00")
	seen := t.seen[joined]
	t.seen[joined] = true
	return !seen
}

// mark records a checker, with all that could redirect its path: links, and the folders above it.
func (t *tracer) mark(name, reason string) {
	for _, hop := range Links(t.tree, name) {
		for ; hop != "."; hop = path.Dir(hop) {
			if _, known := t.Files[hop]; !known {
				t.Files[hop] = reason
			}
		}
	}
}

// need notes that a command looks for one of the names in dir or above it, and returns that folder.
func (t *tracer) need(dir string, names ...string) string {
	if strings.ContainsAny(dir, "*?[") && !exists(t.tree, dir) {
		return dir // a loop's glob, whose matches are followed apart
	}
	for above := dir; ; above = path.Dir(above) {
		for _, name := range names {
			if exists(t.tree, path.Join(above, name)) {
				t.Missing = t.Missing || !exists(t.tree, dir)
				return above
			}
		}
		if above == "." {
			t.Missing = true
			return dir
		}
	}
}

// Links returns the name, and what it becomes after each symbolic link on its way.
func Links(tree fs.FS, name string) []string {
	const maxLinks = 40
	hops := []string{name}
	for len(hops) < maxLinks {
		next, ok := followLink(tree, hops[len(hops)-1])
		if !ok {
			break
		}
		hops = append(hops, next)
	}
	return hops
}

// followLink resolves the first link in a path, unless it leads out of the tree.
func followLink(tree fs.FS, name string) (string, bool) {
	parts := strings.Split(name, "/")
	for i := range parts {
		link := path.Join(parts[:i+1]...)
		if target, err := fs.ReadLink(tree, link); err == nil {
			next := path.Join(path.Dir(link), target, path.Join(parts[i+1:]...))
			return next, fs.ValidPath(next) && !path.IsAbs(target)
		}
	}
	return "", false
}

func exists(tree fs.FS, name string) bool {
	_, err := fs.Stat(tree, name)
	return err == nil
}

// read is empty for a file that does not exist, which has nothing more to follow.
func read(tree fs.FS, name string) string {
	data, _ := fs.ReadFile(tree, name)
	return strings.ReplaceAll(strings.TrimPrefix(string(data), "\uFEFF"), "\r\n", "\n")
}
