package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync/atomic"

	"omk-ci/runner/proc"
)

// Cell describes one box.
type Cell struct {
	Dir  string   // the writable tree
	Read []string // more readable paths
	Bin  string   // a folder that comes first on PATH
	// Changed is the tree, if its manifests or lock files are not the base's: it may need other cached packages.
	Changed fs.FS

	// Seed names the published home that this box starts with a private copy of.
	// Until one is published it is seed "", which starts from the user's settings and caches.
	Seed string
	// Publish makes this box's home and caches the seed of that name when it closes.
	// Only a box that runs nothing but trusted code may have it.
	Publish bool
	// SeesHidden marks the box of a hidden gate. NoUserBuildCache has nothing to keep from it.
	SeesHidden bool
}

// Box runs commands that share one tree, home and temp folder.
type Box struct {
	sandbox     *Sandbox
	cell        Cell
	home        *home
	env         []string
	confinement *proc.Confinement // nil when not enforced
	closed      atomic.Bool
}

// Open makes a box.
func (s *Sandbox) Open(cell Cell) (*Box, error) {
	home, err := s.homes.open(cell.Dir, cell.Seed)
	if err != nil {
		return nil, fmt.Errorf("prepare a home folder: %w", err)
	}
	b := &Box{sandbox: s, cell: cell, home: home, env: slices.Concat(s.host.env, s.homes.env(home, cell), s.host.specEnv)}
	if err := b.furnish(); err != nil {
		return nil, errors.Join(fmt.Errorf("prepare the sandbox: %w", err), s.homes.discard(home))
	}
	return b, nil
}

// furnish gives a new box its packages, its PATH and its confinement.
func (b *Box) furnish() (err error) {
	s, cell, home := b.sandbox, b.cell, b.home
	loans := s.host.loans(cell.Changed)
	// What a set-up left in a home may be a change's work, with links that omk-ci must not write through.
	if home.setUp == "" {
		if err := loans.layOut(home.dir); err != nil {
			return err
		}
	}
	if cell.Bin != "" {
		b.env = append(b.env, "PATH="+cell.Bin+":"+b.Getenv("PATH"))
	}
	if s.hasGoSum || readLocks(cell.Changed, "go.sum") != "" {
		if err := b.shimGo(); err != nil {
			return err
		}
	}
	if s.policy == nil {
		return nil
	}
	writable := []string{home.dir, home.temp}
	if cell.Dir != "" {
		writable = append(writable, resolve(cell.Dir))
	}
	readable := slices.Concat(cell.Read, home.seeds, loans.caches(), []string{s.goShim.bin})
	if s.homes.withheld { // otherwise the policy grants it to all
		readable = append(readable, s.homes.buildCacheFor(cell)...)
	}
	b.confinement, err = s.policy.confine(home.dir, readable, writable)
	return err
}

// Dir is the cell's tree.
func (b *Box) Dir() string { return b.cell.Dir }

// Home is the box's own home folder.
func (b *Box) Home() string { return b.home.dir }

// Temp is the box's own temp folder.
func (b *Box) Temp() string { return b.home.temp }

// Getenv returns a variable as the box's commands see it.
func (b *Box) Getenv(name string) string { return proc.Getenv(b.env, name) }

// Run runs a command, by default in the cell's tree, with its Env on top of the box's. It returns when all
// that the command started is dead. The error is ctx's, or says why it could not run: a missing program
// wraps exec.ErrNotFound. A command that fails on a full disk could not run either.
func (b *Box) Run(ctx context.Context, c proc.Command) (proc.Exit, error) {
	if b.closed.Load() { // its place may be another box's by now
		return proc.Exit{}, errors.New("the box is closed")
	}
	c.Dir = cmp.Or(c.Dir, b.cell.Dir, b.home.dir)
	c.Env = slices.Concat(b.env, []string{"PWD=" + c.Dir}, c.Env)
	exit, err := b.sandbox.pool.Run(ctx, c, b.confinement)
	if err == nil && exit.Code != 0 {
		err = RequireRoom(b.home.dir)
	}
	return exit, err
}

// Close empties the box's home and temp folder, or publishes the home. A second call does nothing.
func (b *Box) Close() error {
	if b.closed.Swap(true) {
		return nil
	}
	var err error
	if b.cell.Publish {
		err = b.sandbox.homes.publish(b.home, b.cell.Seed)
	}
	return errors.Join(err, b.sandbox.homes.discard(b.home))
}
