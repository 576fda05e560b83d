package sandbox

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"omk-ci/runner/proc"
)

func TestMain(m *testing.M) {
	proc.Main()
	os.Exit(m.Run())
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// need skips a test on a machine that lacks something, except in CI.
func need(t testing.TB, err error) {
	t.Helper()
	if err != nil && os.Getenv("CI") != "true" {
		t.Skip(err)
	}
	must(t, err)
}

func writeFiles(t testing.TB, dir string, files map[string]string) string {
	t.Helper()
	for name, content := range files {
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, []byte(content), 0o755))
	}
	return dir
}

func newSandbox(t testing.TB, c Config) *Sandbox {
	t.Helper()
	if c.Mode != Off {
		_, err := Support()
		need(t, err)
	}
	if c.Root == "" {
		root, err := os.MkdirTemp("", "") // TempDir's paths are too long for sockets
		must(t, err)
		t.Cleanup(func() { must(t, os.Remove(root)) })
		c.Root = root
	}
	s, err := New(c)
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

func openBox(t testing.TB, s *Sandbox, cell Cell) *Box {
	t.Helper()
	cell.Dir = cmp.Or(cell.Dir, t.TempDir())
	b, err := s.Open(cell)
	must(t, err)
	t.Cleanup(func() { must(t, b.Close()) })
	return b
}

func shell(t testing.TB, b *Box, script string) (output string, ok bool) {
	t.Helper()
	var out strings.Builder
	exit, err := b.Run(t.Context(), proc.Command{Argv: []string{"sh", "-ec", script}, Stdout: &out, Stderr: &out})
	must(t, err)
	return out.String(), exit.Code == 0
}

func succeeds(t testing.TB, b *Box, script string) string {
	t.Helper()
	output, ok := shell(t, b, script)
	if !ok {
		t.Errorf("%s\nfailed: %s", script, output)
	}
	return output
}

func TestOrdinaryShellWork(t *testing.T) {
	b := openBox(t, newSandbox(t, Config{}), Cell{})
	succeeds(t, b, `echo a >file; mkdir d; mv file d; ln d/file "$HOME"; mktemp; ls /etc /usr >/dev/null; echo b >/dev/stdout
		id -un; git init -q; git add -A; git commit -qm work; mkdir -p "$HOME/x/y"; chmod 0 "$HOME/x"`)
}

func BenchmarkOpenRunClose(b *testing.B) {
	s, dir := newSandbox(b, Config{}), b.TempDir()
	for b.Loop() {
		box, err := s.Open(Cell{Dir: dir})
		must(b, err)
		succeeds(b, box, ":")
		must(b, box.Close())
	}
}

func BenchmarkNew(b *testing.B) {
	_, err := Support()
	need(b, err)
	root := b.TempDir()
	for b.Loop() {
		s, err := New(Config{Root: root})
		must(b, err)
		must(b, s.Close())
	}
}
