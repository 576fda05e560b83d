package suite_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"omk-ci/batch/suite"
)

// load reads the text beside some specs, in a folder whose name reads as a pattern.
func load(t *testing.T, text string) (*suite.Suite, error) {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "[x]")
	for name, content := range map[string]string{"night.yaml": text, "cases/b.yaml": "", "cases/a.yaml": "", "other/A.yaml": ""} {
		file := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return suite.Load(filepath.Join(dir, "night.yaml"))
}

func TestDefaultsAndGlobs(t *testing.T) {
	s, err := load(t, "cases: [{spec: ./cases/*.yaml, base: 1.10}, {id: c, spec: other/A.yaml, repo: other}]")
	if err != nil {
		t.Fatal(err)
	}
	if s.Name != "night" || *s.Trials != 1 || s.Variants[0].Name != suite.DefaultVariant || len(s.Cases) != 3 {
		t.Fatalf("%+v", s)
	}
	if a, c := s.Cases[0], s.Cases[2]; a.ID != "a" || a.Base != "1.10" || a.Repo != "." || c.ID != "c" || c.Repo != filepath.Dir(c.Spec) {
		t.Errorf("%+v", s.Cases)
	}
}

func TestRefusalsNameTheLineAndTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"name: x":                                              "has no cases",
		"cases: [{id: a}]":                                     "has no spec",
		"cases: [{spec: none/*.yaml}]":                         "matches no file",
		"cases: [{spec: 'cases/[a'}]":                          "not a valid glob",
		"cases: [{spec: '*/*.yaml'}]":                          `"A" is repeated`,
		"cases: [{id: x, spec: cases/*}]":                      "would be repeated",
		"cases: [{id: ../x, spec: other/*}]":                   "cannot name a folder",
		"cases: [{spec: other/*, repo: no}]":                   "is not a folder",
		"trials: 0":                                            "at least 1",
		"trails: 2":                                            `did you mean "trials"`,
		"require: {pass_rate: 80}":                             "from 0 to 1",
		"variants: [{name: a}, {name: a}]":                     "is repeated",
		"variants: [{agent: {model: m}}]":                      "has no name",
		"variants: [{name: a, agent: {model: m, command: c}}]": "not both",
	} {
		if _, err := load(t, text); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "night.yaml:1:") {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func FuzzALoadedSuiteNamesOnlyItsOwnFolders(f *testing.F) {
	f.Add("trials: 2\nvariants: [{name: a}]\ncases: [{id: b, spec: other/*}]")
	f.Fuzz(func(t *testing.T, text string) {
		s, err := load(t, text)
		if err != nil {
			return
		}
		for _, variant := range s.Variants {
			for _, c := range s.Cases {
				if dir := variant.Name + "/" + c.ID; filepath.Clean(dir) != dir || !filepath.IsLocal(dir) || *s.Trials < 1 {
					t.Errorf("%d trials in %q", *s.Trials, dir)
				}
			}
		}
	})
}
