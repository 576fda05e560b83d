package mine

import (
	"fmt"
	"os"
	"path"
	"path/filepath"

	"omk-ci/batch/suite"
	"omk-ci/runner/spec"
)

const (
	suiteFile = "suite.yaml"
	casesDir  = "cases"
)

// checkOut comes before any test runs, so that no work is lost to a bad folder.
func (m *miner) checkOut() error {
	if _, err := os.Lstat(filepath.Join(m.Out, suiteFile)); !os.IsNotExist(err) {
		return fmt.Errorf("%s already holds %s, or is no folder: choose another --out", m.Out, suiteFile)
	}
	return nil
}

func (m *miner) writeSuite(kept []Commit) (string, error) {
	if err := os.MkdirAll(filepath.Join(m.Out, casesDir), 0o755); err != nil {
		return "", err
	}
	repo, err := m.wayToRepo()
	if err != nil {
		return "", err
	}
	mined := suite.Suite{Name: filepath.Base(m.source.Top) + "-history", Trials: new(1)}
	for _, commit := range kept {
		c := suite.Case{ID: commit.ID, Spec: path.Join(casesDir, commit.ID+".yaml"), Repo: repo, Base: commit.parent}
		if err := os.WriteFile(filepath.Join(m.Out, c.Spec), commit.spec, 0o644); err != nil {
			return "", err
		}
		mined.Cases = append(mined.Cases, c)
	}
	text, err := spec.EncodeYAML(mined)
	if err != nil {
		return "", err
	}
	file := filepath.Join(m.Out, suiteFile)
	return file, os.WriteFile(file, text, 0o644)
}

// wayToRepo is relative for a suite inside the repository, which then works in any clone.
func (m *miner) wayToRepo() (string, error) {
	out, err := filepath.Abs(m.Out)
	if err == nil {
		out, err = filepath.EvalSymlinks(out)
	}
	if err != nil {
		return "", err
	}
	if inside, err := filepath.Rel(m.source.Top, out); err == nil && filepath.IsLocal(inside) {
		return filepath.Rel(out, m.source.Top)
	}
	return m.source.Top, nil
}
