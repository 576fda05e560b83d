package suite

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"omk-ci/runner/spec"
)

func (s *Suite) expandCases(list spec.Place) error {
	if len(s.Cases) == 0 {
		return list.Problem("the suite has no cases", "list specs, as in cases: [{spec: cases/*.yaml}]")
	}
	var cases []Case
	taken := names{}
	for i, written := range s.Cases {
		at := list.Item(i)
		files, err := s.specsOf(written, at)
		if err != nil {
			return err
		}
		repo, err := s.repoOf(written, at.Key("repo"))
		if err != nil {
			return err
		}
		for _, file := range files {
			c := Case{ID: cmp.Or(written.ID, stem(file)), Spec: file, Repo: repo, Base: written.Base}
			if err := taken.claim(c.ID); err != nil {
				return at.Key("id").Problem("the case id "+err.Error(), "give "+file+" an id of its own")
			}
			cases = append(cases, c)
		}
	}
	s.Cases = cases
	return nil
}

func (s *Suite) specsOf(c Case, at spec.Place) ([]string, error) {
	if c.Spec == "" {
		return nil, at.Problem("a case has no spec", "name a file or a glob, as in {spec: cases/*.yaml}")
	}
	if _, err := os.Stat(s.path(c.Spec)); err == nil {
		return []string{s.path(c.Spec)}, nil
	}
	// The suite's own folder may have a name that reads as a pattern.
	folder, pattern := doublestar.SplitPattern(path.Clean(c.Spec))
	files, err := doublestar.Glob(os.DirFS(s.path(folder)), pattern, doublestar.WithFilesOnly())
	switch {
	case err != nil:
		return nil, at.Key("spec").Problem(fmt.Sprintf("%q is not a valid glob", c.Spec), "close each [ and {")
	case len(files) == 0:
		return nil, at.Key("spec").Problem(fmt.Sprintf("%q matches no file", c.Spec), "write it from the suite's folder, with / between folders")
	case len(files) > 1 && c.ID != "":
		return nil, at.Key("id").Problem(fmt.Sprintf("the id %q would be repeated, for %d files match", c.ID, len(files)), "leave it out: each case takes its file's stem")
	}
	slices.Sort(files)
	for i, file := range files {
		files[i] = filepath.Join(s.path(folder), file)
	}
	return files, nil
}

func (s *Suite) repoOf(c Case, at spec.Place) (string, error) {
	if c.Repo == "" {
		return ".", nil
	}
	if info, err := os.Stat(s.path(c.Repo)); err != nil || !info.IsDir() {
		return "", at.Problem(fmt.Sprintf("the repo %q is not a folder", c.Repo), "clone it first, and write its path from the suite's folder")
	}
	return s.path(c.Repo), nil
}

func (s *Suite) path(written string) string {
	if filepath.IsAbs(written) {
		return written
	}
	return filepath.Join(s.dir, written)
}
