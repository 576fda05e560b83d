package hook

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v4"

	"omk-ci/evidence/textfile"
	"omk-ci/runner/prompt/mode"
	"omk-ci/runner/spec"
	"omk-ci/runner/worktree"
)

// Project is the folder that someone works in. No link leads a read or a write out of it.
type Project struct{ root *os.Root }

// OpenProject opens the checkout that holds dir, or dir itself outside one. It runs no git.
func OpenProject(dir string) (*Project, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(worktree.TopOf(dir))
	if err != nil {
		return nil, err
	}
	return &Project{root: root}, nil
}

// Close releases the folder.
func (p *Project) Close() error { return p.root.Close() }

// Files is the working files.
func (p *Project) Files() fs.FS { return p.root.FS() }

// Modes returns the modes as the working files have them. Like mode.Load, it returns a catalog even with an error.
func (p *Project) Modes() (*mode.Catalog, error) {
	settings, specErr := p.modeSettings()
	catalog, err := mode.Load(p.Files(), settings.Disabled)
	return catalog, cmp.Or(specErr, err, catalog.Allow(settings.Enabled))
}

type modeSettings struct {
	Disabled []string `yaml:"disabled_keywords"`
	Enabled  []string `yaml:"enabled_expansions"`
}

// modeSettings reads two keys of the spec, so that a fault in another does not get in a prompt's way.
func (p *Project) modeSettings() (settings modeSettings, err error) {
	text, err := textfile.ReadFS(p.Files(), spec.DefaultFile)
	if errors.Is(err, fs.ErrNotExist) {
		return settings, nil
	} else if err != nil || !strings.Contains(text, "disabled_keywords") && !strings.Contains(text, "enabled_expansions") {
		return settings, err
	}
	if err := yaml.Load([]byte(text), &settings); err != nil {
		return modeSettings{}, fmt.Errorf("%s: cannot read which modes are on: %w", spec.DefaultFile, err)
	}
	return settings, nil
}
