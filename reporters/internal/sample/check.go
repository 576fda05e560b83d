package sample

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/diff"
)

// Golden compares got with testdata/name. With UPDATE_GOLDEN=1 it rewrites the file.
func Golden(t *testing.T, name, got string) {
	t.Helper()
	path := filepath.Join("testdata", name)
	if os.Getenv("UPDATE_GOLDEN") != "" {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if got != string(want) {
		t.Errorf("UPDATE_GOLDEN=1 accepts this change:\n%s", diff.Diff(path, want, "got", []byte(got)))
	}
}

// RequireInert fails the test if a terminal or a CI runner would act on any of the text.
func RequireInert(t *testing.T, text string) {
	t.Helper()
	control := func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }
	for line := range strings.Lines(text) {
		if !utf8.ValidString(line) || strings.ContainsFunc(line, control) ||
			strings.Contains(line, "##[") || strings.HasPrefix(strings.TrimSpace(line), "::") {
			t.Fatalf("this line is not inert: %q", line)
		}
	}
}
