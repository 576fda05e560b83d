package sandbox

import (
	"errors"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"omk-ci/evidence/record"
)

func TestEnvironmentIsAllowListed(t *testing.T) {
	checkout, links := t.TempDir(), t.TempDir()
	must(t, os.Symlink(checkout, links+"/back"))
	for name, value := range map[string]string{
		"KIMI_API_KEY": "secret", "GITHUB_TOKEN": "secret", "GITHUB_ENV": "secret", "ACTIONS_RUNTIME_TOKEN": "secret",
		"https_proxy": "http://me:secret@127.0.0.1:1", "HTTP_PROXY": "me:secret@127.0.0.1:1", "NPM_TOKEN": "asked-for",
		"VIRTUAL_ENV": checkout + "/.venv", "PATH": checkout + "/bin:.:bin::" + links + "/back/bin:/usr/bin:/bin",
	} {
		t.Setenv(name, value)
	}
	c := Config{Mode: Off, Checkout: checkout, Env: map[string]string{"TZ": "Asia/Tokyo"}, Secrets: []string{"NPM_TOKEN"}}
	b := openBox(t, newSandbox(t, c), Cell{})
	for name, want := range map[string]string{
		"https_proxy": "http://127.0.0.1:1", "HTTP_PROXY": "127.0.0.1:1", "NPM_TOKEN": "asked-for", "TZ": "Asia/Tokyo",
		"VIRTUAL_ENV": "", "PATH": "/usr/bin:/bin", "HOME": b.Home(), "TMPDIR": b.Temp(),
	} {
		if got := b.Getenv(name); got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
	if env := succeeds(t, b, "env"); strings.Contains(env, "secret") {
		t.Errorf("a secret is in\n%s", env)
	}
}

func TestMirrorsCarryOverWithoutCredentials(t *testing.T) {
	for _, name := range []string{"CARGO_HOME", "XDG_CONFIG_HOME", "NPM_CONFIG_USERCONFIG", "PIP_CONFIG_FILE"} {
		t.Setenv(name, "")
	}
	t.Setenv("HOME", writeFiles(t, t.TempDir(), map[string]string{
		".npmrc":               "\ufeffregistry=http://me:secret@npm.test/\r\n//npm.test/:_authToken=secret\r\n@my:registry = http://scope.test\r\n_auth=secret",
		".config/pip/pip.conf": "[global]\nextra_index_url =\n  http://secret@pip.test/\nclient-cert =\n  secret\nproxy = me:secret@pipproxy.test:1\nindex-url: http://colon.test\n",
		".cargo/config.toml":   "[registries.mine]\nindex = 'sparse+http://cargo.test/'\ntoken = 'secret'\n[env]\nproxy = 'secret'\n",
		".m2/settings.xml": `<?xml version="1.0" encoding="ISO-8859-1"?><settings xmlns="urn:x"><!-- secret -->
			<servers><server><password>secret</password></server></servers>
			<proxies><proxy><host>proxy.test</host><password>secret</password></proxy></proxies>
			<mirrors><mirror><url>http://maven.test</url></mirror></mirrors></settings>`,
	}))
	files := succeeds(t, openBox(t, newSandbox(t, Config{Mode: Off}), Cell{}), `find "$HOME" -type f -exec cat {} +`)
	for _, want := range []string{"=http://npm.test/\n", "scope.test", "[global]", "  http://pip.test", "= pipproxy.test:1", "= http://colon.test", "cargo.test", "proxy.test", "maven.test"} {
		if !strings.Contains(files, want) || strings.Contains(files, "secret") {
			t.Fatalf("want %q and no secret in\n%s", want, files)
		}
	}
}

func FuzzSettingsKeepNoToken(f *testing.F) {
	f.Add("registry=http://npm.test\n", "[registry]\n", "<settings>")
	f.Fuzz(func(t *testing.T, ini, toml, xml string) {
		const token = "dummy-token"
		if strings.Contains(ini+toml+xml, token) {
			return
		}
		h := &host{}
		kept := string(h.filterINI([]byte(ini+"\n_authToken="+token), npmKeys)) +
			string(h.filterCargo([]byte(toml+"\ntoken='"+token+"'"))) +
			string(h.filterMaven([]byte(xml+"<password>"+token+"</password></settings>")))
		if strings.Contains(kept, token) {
			t.Errorf("the token is in %q", kept)
		}
	})
}

func TestRefusedSettings(t *testing.T) {
	top := writeFiles(t, t.TempDir(), map[string]string{"checkout/src/code": "", "checkout/.git/config": ""})
	must(t, os.Symlink(top+"/checkout/src", top+"/link"))
	root := t.TempDir()
	for _, test := range []struct {
		Config
		want string
	}{
		{Config{Read: []string{"."}}, "covers tracked files"},
		{Config{Read: []string{top}}, "covers tracked files"},
		{Config{Read: []string{"src/code"}}, "covers tracked files"},
		{Config{Read: []string{top + "/link"}}, "covers tracked files"},
		{Config{Read: []string{".git/config"}}, "covers tracked files"},
		{Config{Write: []string{"src"}}, "sandbox.write"},
		{Config{Write: []string{root}}, "the run's own folders"},
		{Config{Secrets: []string{"KIMI_API_KEY"}}, "never reaches a worker"},
	} {
		c := test.Config
		c.Mode, c.Root, c.Checkout, c.Project = Auto, root, top+"/checkout", fstest.MapFS{"src/code": {}}
		_, err := New(c)
		if _, classed := errors.AsType[*record.Failure](err); !classed || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%+v: got %v, want %q", test.Config, err, test.want)
		}
	}
}

func TestOnlyPublishedHomesAreSeenAgain(t *testing.T) {
	s := newSandbox(t, Config{Mode: Off})
	for _, step := range []struct {
		cell         Cell
		sees, writes string
	}{
		{Cell{}, "", "worker"},
		{Cell{Publish: true}, "", "base"},
		{Cell{Seed: "hidden", Publish: true}, "base", "hidden"},
		{Cell{Seed: "hidden"}, "base hidden", "gate"},
		{Cell{Seed: "other"}, "base", "gate"},
		{Cell{}, "base", "worker"},
	} {
		b := openBox(t, s, step.cell)
		got := succeeds(t, b, `cd; touch log; cat log; echo `+step.writes+` >>log`)
		if got = strings.Join(strings.Fields(got), " "); got != step.sees {
			t.Errorf("%+v sees %q, want %q", step.cell, got, step.sees)
		}
		must(t, b.Close())
	}
}
