package hook

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"omk-ci/evidence/textfile"
)

const stateDir = ".omk/state"

// locked runs change while no other hook can. Readers need no lock, for each file is replaced whole.
func (p *Project) locked(change func() error) error {
	if err := p.makeIgnored(stateDir); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	// The folder itself is the lock, so there is no lock file for anyone to delete.
	lock := flock.New(filepath.Join(p.root.Name(), stateDir), flock.SetFlag(os.O_RDONLY))
	if _, err := lock.TryLockContext(ctx, time.Millisecond); err != nil {
		return fmt.Errorf("lock %s: %w", stateDir, err)
	}
	return errors.Join(change(), lock.Close())
}

// makeIgnored makes a folder that git does not see: `verify --dirty` would refuse a change under .omk/.
func (p *Project) makeIgnored(dir string) error {
	ignore := path.Join(dir, ".gitignore")
	if p.has(ignore) {
		return nil
	}
	if err := p.root.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	return p.root.WriteFile(ignore, []byte("*\n"), 0o644)
}

func (p *Project) has(name string) bool {
	_, err := p.root.Lstat(name)
	return err == nil
}

// read leaves value as it is where there is no such file.
func (p *Project) read(name string, value any) error {
	text, err := textfile.ReadFS(p.Files(), name)
	if err == nil {
		err = json.Unmarshal([]byte(text), value)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s is damaged; delete it: %w", name, err)
	}
	return nil
}

func (p *Project) write(name string, value any) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return replaceFile(p.root, name, append(data, '\n'), 0o644)
}

// replaceFile shows a reader the old content or the new, never a part.
func replaceFile(root *os.Root, name string, data []byte, perm fs.FileMode) error {
	temporary := name + "." + rand.Text()
	err := root.WriteFile(temporary, data, perm)
	if err == nil {
		err = errors.Join(root.Chmod(temporary, perm), root.Rename(temporary, name))
	}
	if err != nil {
		_ = root.Remove(temporary) // it may never have been made
	}
	return err
}
