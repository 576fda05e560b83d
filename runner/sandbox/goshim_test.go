package sandbox

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// This project's own dependency is sure to be in the user's module cache.
const dependency = "github.com/bmatcuk/doublestar/v4"

func goProject(t *testing.T, files map[string]string) string {
	t.Helper()
	version, err := exec.Command("go", "list", "-m", "-f", "{{.Version}}", dependency).Output()
	must(t, err)
	sums, err := os.ReadFile("../../go.sum")
	must(t, err)
	must(t, exec.Command("go", "build", dependency).Run())
	files["go.mod"], files["go.sum"] = fmt.Sprintf("module m\ngo 1.24\nrequire %s %s", dependency, version), string(sums)
	files["m.go"] = fmt.Sprintf("package m\nimport _ %q", dependency)
	return writeFiles(t, t.TempDir(), files)
}

// compiled lists the packages that a build in a new box had to compile.
func compiled(t *testing.T, s *Sandbox, cell Cell) string {
	t.Helper()
	b := openBox(t, s, cell)
	defer func() { must(t, b.Close()) }()
	names := succeeds(t, b, `go build -x . 2>$TMPDIR/log || { cat $TMPDIR/log; false; }; sed -n 's|.*/compile .* -p \([^ ]*\).*|\1|p' $TMPDIR/log`)
	return strings.Join(strings.Fields(names), " ")
}

func TestGoBuildsOfflineFromTheUsersCaches(t *testing.T) {
	dir := goProject(t, map[string]string{})
	s := newSandbox(t, Config{Project: os.DirFS(dir), Env: map[string]string{"GOPROXY": "off"}})
	for _, publish := range []bool{false, true} { // the first box's work is not trusted, so it is done twice
		if got := compiled(t, s, Cell{Dir: dir, Publish: publish}); got != "m" {
			t.Errorf("compiled %q, want only the project", got)
		}
	}
	if got := compiled(t, s, Cell{Dir: dir}); got != "" {
		t.Errorf("compiled %q after a published build", got)
	}
}

func TestWhatSetUpDownloadsIsCompiledOnceForAllTrees(t *testing.T) {
	first, second := goProject(t, map[string]string{}), goProject(t, map[string]string{})
	modules, err := exec.Command("go", "env", "GOMODCACHE").Output()
	must(t, err)
	t.Setenv("GOPROXY", "file://"+strings.TrimSpace(string(modules))+"/cache/download")
	t.Setenv("GOMODCACHE", t.TempDir())
	s := newSandbox(t, Config{Project: os.DirFS(first)})
	if got := compiled(t, s, Cell{Dir: first}); got != dependency+" m" {
		t.Errorf("a box that has to download compiled %q", got)
	}
	setUp := openBox(t, s, Cell{Dir: first, Seed: "base", Publish: true})
	succeeds(t, setUp, "go mod download")
	must(t, setUp.Close())
	compiled(t, s, Cell{Dir: first, Seed: "base", Publish: true})
	if got := compiled(t, s, Cell{Dir: second, Seed: "base"}); got != "m" {
		t.Errorf("compiled %q, want only the project", got)
	}
}

func TestAGoTestCanWriteItsModuleCache(t *testing.T) {
	dir := goProject(t, map[string]string{"m_test.go": `package m
import ("os/exec"; "testing")
func TestWrite(t *testing.T) {
	if out, err := exec.Command("sh", "-c", "touch $(go env GOMODCACHE)/new").CombinedOutput(); err != nil { t.Fatal(string(out)) }
}`})
	b := openBox(t, newSandbox(t, Config{Project: os.DirFS(dir)}), Cell{Dir: dir})
	for _, flags := range []string{"", "-exec env", "-exec=env"} {
		succeeds(t, b, "go test -vet=off "+flags+" . && rm ~/"+goModuleCache+"/new")
	}
}

func TestGoActsAsItWouldOutside(t *testing.T) {
	dir := goProject(t, map[string]string{
		"tool/main.go": "package main\nfunc main() {}", "broken/broken.go": "package broken\n\nvar _ = absent\n",
		"m_test.go": "package m\nimport \"testing\"\nfunc TestM(*testing.T) {}",
	})
	b := openBox(t, newSandbox(t, Config{Project: os.DirFS(dir), Env: map[string]string{"GOPROXY": "off"}}), Cell{Dir: dir})
	succeeds(t, b, "go mod edit -module example.test/m && git init -q && git add . && git commit -qm start")
	for _, c := range [][2]string{
		{"go build -buildvcs=true -o $TMPDIR/tool ./tool", ""},
		{"go vet -buildvcs=true ./tool", ""},
		{"! go build ./broken >/dev/null", "# example.test/m/broken\nbroken/broken.go:3:9: undefined: absent\n"},
		{"bash -uc 'export SHELLOPTS; go build .'", ""},
		{"mkdir $TMPDIR/a=b; TMPDIR=$TMPDIR/a=b go test -vet=off . | cut -c-2", "ok\n"},
		{"$(dirname $(command -v go))/gofmt -l broken", ""},
		{"go mod verify && go list .", "all modules verified\nexample.test/m\n"},
	} {
		if got := succeeds(t, b, "{ "+c[0]+"; } 2>&1"); got != c[1] {
			t.Errorf("%s printed %q, want %q", c[0], got, c[1])
		}
	}
}

func TestThereIsNoShimWithoutGo(t *testing.T) {
	dir := goProject(t, map[string]string{})
	t.Setenv("PATH", t.TempDir())
	if path := openBox(t, newSandbox(t, Config{Project: os.DirFS(dir)}), Cell{}).Getenv("PATH"); strings.Contains(path, ":") {
		t.Errorf("PATH is %s", path)
	}
}

func TestAChangesOwnModulesAreLent(t *testing.T) {
	dir := goProject(t, map[string]string{})
	s := newSandbox(t, Config{Project: os.DirFS(t.TempDir()), Env: map[string]string{"GOPROXY": "off"}})
	succeeds(t, openBox(t, s, Cell{Dir: dir}), "! go mod download")
	succeeds(t, openBox(t, s, Cell{Dir: dir, Changed: os.DirFS(dir)}), "go mod download && go list -deps .")
}
