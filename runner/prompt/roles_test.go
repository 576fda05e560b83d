package prompt

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func TestRoles(t *testing.T) {
	roles, err := LoadRoles(fstest.MapFS{
		".omk/roles/auditor.md":  {Data: []byte("\uFEFF---\r\nread_only: true\r\ndescription: x\r\n---\r\nAudit.\r\n")},
		".omk/roles/dba.md":      {Data: []byte("---\n---\nTune.\n\n---\n\nMore.")},
		".omk/roles/reviewer.md": {Data: []byte("Be strict.")},
		".omk/roles/notes.txt":   {},
	})
	if err != nil {
		t.Fatal(err)
	}
	if want := strings.Fields("auditor coder dba docs explorer planner reviewer tester"); !slices.Equal(roles.Names(), want) {
		t.Errorf("names: %v", roles.Names())
	}
	for name, role := range roles {
		if role.ReadOnly != strings.Contains("auditor explorer planner reviewer", name) || strings.Contains(role.Instructions, "read_only") {
			t.Errorf("%+v", role)
		}
	}
	for name, want := range map[string]string{"auditor": "Audit.", "dba": "Tune.\n\n---\n\nMore.", "reviewer": "Be strict."} {
		if got := roles[name].Instructions; got != want {
			t.Errorf("%s: %q, want %q", name, got, want)
		}
	}
}

func TestBrokenRoleIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		"---\nname: x\nreadonly: true\n---\nx": ":3: front matter takes only",
		"---\nread_only: maybe\n---\nx":        ":2: front matter takes only",
		"---\nread_only: true\nx":              ":1: the front matter has no closing",
		"---\nread_only: false\n---\nx":        ": the planner is always read-only",
		"\n":                                   " holds no instructions",
	} {
		_, err := LoadRoles(fstest.MapFS{".omk/roles/planner.md": {Data: []byte(text)}})
		if err == nil || !strings.HasPrefix(err.Error(), ".omk/roles/planner.md"+want) {
			t.Errorf("%q gives %v, want %s", text, err, want)
		}
	}
}

func FuzzRole(f *testing.F) {
	for _, seed := range []string{"x", "---\nread_only: false\n---\nx", "---\n[\n---"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if role, err := parseRole("f", text, Role{ReadOnly: true}); err == nil && (!role.ReadOnly || role.Instructions == "") {
			t.Fatalf("accepted %+v", role)
		}
	})
}
