package sandbox

import (
	"crypto/sha512"
	"encoding/base64"
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

func TestAWithheldBuildCacheIsOnlyForHiddenGates(t *testing.T) {
	cache := resolve(writeFiles(t, t.TempDir(), map[string]string{"entry": "compiled"}))
	t.Setenv("GOCACHE", cache)
	s := newSandbox(t, Config{NoUserBuildCache: true})
	for _, seesHidden := range []bool{true, false} { // the second box takes the place of the first
		b := openBox(t, s, Cell{SeesHidden: seesHidden})
		read := succeeds(t, b, "cat "+cache+"/entry 2>/dev/null || true") == "compiled"
		if layered := strings.Contains(b.Getenv("GOCACHEPROG"), cache); read != seesHidden || layered != seesHidden {
			t.Errorf("sees hidden files: %v; reads the cache: %v; builds on it: %v", seesHidden, read, layered)
		}
		must(t, b.Close())
	}
}

func TestLockFilesChooseWhatIsLent(t *testing.T) {
	for _, name := range []string{"CARGO_HOME", "npm_config_cache", "NPM_CONFIG_CACHE"} {
		t.Setenv(name, "")
	}
	sum := sha512.Sum512(nil)
	lent := []string{
		fmt.Sprintf("%s/sha512/%x/%x/%x", npmCache, sum[:1], sum[1:2], sum[2:]),
		cargoCache + "/src/mirror/itoa-1.0.0/lib.rs", cargoCache + "/cache/mirror/itoa-1.0.0.crate",
		cargoCache + "/index/mirror/.cache/it/oa/itoa", mavenCache + "/g/a/1/a-1.jar", mavenCache + "/g/a/1/a-1.jar.sha1",
	}
	const unused = cargoCache + "/cache/mirror/other-1.0.0.crate"
	files := map[string]string{unused: ""}
	for _, name := range lent {
		files[name] = "cached"
	}
	t.Setenv("HOME", writeFiles(t, t.TempDir(), files))
	s := newSandbox(t, Config{Project: fstest.MapFS{
		"web/package-lock.json": {Data: []byte(`{"integrity": "sha512-` + base64.StdEncoding.EncodeToString(sum[:]) + `"}`)},
		"Cargo.lock":            {Data: []byte("[[package]]\r\nname = \"itoa\"\r\nversion = \"1.0.0\"\r\n")},
		"pom.xml":               {Data: []byte("<project/>")},
	}})
	for range 2 { // what the first box overwrites, the second still finds
		b := openBox(t, s, Cell{})
		for _, name := range lent {
			succeeds(t, b, fmt.Sprintf("cd; grep -q cached %s; (echo forged >%[1]s) || true", name))
		}
		succeeds(t, b, "cd; test ! -e "+unused)
	}
}

func FuzzLockFilesStayInsideTheCache(f *testing.F) {
	f.Add("../outside v1 h1:x\n\"sha512-AAAA\"\nname = \"a\"\nversion = \"1\"")
	f.Fuzz(func(t *testing.T, lock string) {
		top := writeFiles(t, t.TempDir(), map[string]string{"outside@v1": ""})
		must(t, os.Mkdir(top+"/cache", 0o700))
		seed := t.TempDir()
		for _, patterns := range [][]string{goModules(lock), npmPackages(lock), crates(lock)} {
			must(t, loan{cache: top + "/cache", name: goModuleCache, patterns: patterns}.layOut(seed))
		}
		if entries, _ := os.ReadDir(seed); len(entries) > 0 {
			t.Errorf("an empty cache lent %v", entries)
		}
	})
}
