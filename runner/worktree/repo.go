package worktree

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"omk-ci/evidence/record"

	"golang.org/x/sys/unix"
)

// Options says what a private repository starts from.
type Options struct {
	Dir    string    // a private folder outside the checkout
	Source *Source   // nil in a replay
	Base   string    // the full id of the commit that the run starts from
	Sealed bool      // slots see no history, and no other object of the source
	Pack   io.Reader // what WriteBase wrote for Base, if the source may lack it
}

// Repo is the private repository of one run. It borrows the source's objects.
type Repo struct {
	dir       string
	source    *Source
	git       git // reads no setting of the user's
	objects   *store
	differ    *server
	pool      pool
	slotNames atomic.Int32
	inMemory  bool // dir is on tmpfs

	borrowed []string // the object folders of the source and its submodules
	shallow  string   // the commits whose parents are missing, one a line
	made     sync.Map // the ids of commits that may be new to the source
	hidden   []string
	views    sync.Map // viewKey to oid
	seal     *seal    // nil unless sealed

	attributes attributes

	lackedLFS, lackedSubmodule atomic.Bool
}

// exactBytes turns off the attributes by which git would change or hide content, but for line ends.
// The diff driver is git's default until WritePatch sets it up.
const exactBytes = "* -filter -ident -working-tree-encoding diff=omk !merge\n"

// Create makes the private repository.
func Create(ctx context.Context, options Options) (*Repo, error) {
	if oidOf(options.Base) == "" {
		return nil, fmt.Errorf("%q is not the id of a commit", options.Base)
	}
	dir, err := makeHome(options.Dir)
	if err != nil {
		return nil, err
	}
	r := &Repo{dir: dir, source: options.Source, pool: pool{measured: make(chan struct{})}}
	r.git = newGit(dir).with("GIT_DIR="+r.gitDir(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_ATTR_NOSYSTEM=1")
	r.differ = newDiffer(r.git)
	if r.objects, err = newStore(r.git, filepath.Join(r.gitDir(), "objects"), len(options.Base)/2); err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	if options.Sealed {
		r.Hide(nil)
	}
	if err := r.initialize(ctx, options); err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return r, nil
}

// makeHome returns a new folder in parent, by a path without links, which a sandbox rule can name.
func makeHome(parent string) (string, error) {
	parent, err := filepath.Abs(parent)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return "", err
	}
	if parent, err = filepath.EvalSymlinks(parent); err != nil {
		return "", err
	}
	return os.MkdirTemp(parent, "trees")
}

func (r *Repo) gitDir() string { return filepath.Join(r.dir, "git") }

func (r *Repo) initialize(ctx context.Context, options Options) (err error) {
	if r.inMemory, err = isInMemory(r.dir); err != nil {
		return err
	}
	if r.source != nil {
		shallow, err := os.ReadFile(filepath.Join(r.source.commonDir, "shallow"))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		r.shallow = string(shallow)
		if r.borrowed, err = r.source.objectDirs(ctx); err != nil {
			return err
		}
	}
	layout := gitLayout{bare: true, head: "ref: refs/heads/unborn", borrowed: r.borrowed, shallow: r.shallow}
	if err := r.writeGitDir(r.gitDir(), layout); err != nil {
		return err
	}
	if options.Pack != nil {
		return r.loadBase(ctx, options.Base, options.Pack)
	}
	return r.checkComplete(ctx, options.Base)
}

// checkComplete refuses a base whose files a partial clone has not fetched.
func (r *Repo) checkComplete(ctx context.Context, base string) error {
	if _, err := r.TreeOf(ctx, base); err != nil || r.source == nil || !r.source.isPartial() {
		return err
	}
	out, err := r.git.output(ctx, "rev-list", "--objects", "--no-walk", "--missing=print", base)
	if missing := strings.Count(out, "\n?"); missing > 0 {
		return record.Preflightf("this partial clone lacks %d objects of commit %s: check it out in full once, or clone without --filter", missing, base)
	}
	return err
}

// Close ends the git processes and removes everything, slots included.
func (r *Repo) Close() error {
	r.differ.close()
	r.objects.close()
	err := anywhere.remove(r.dir)
	_ = unix.Rmdir(filepath.Dir(r.dir)) // stays if the caller keeps other things in it
	return err
}
