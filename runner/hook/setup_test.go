package hook

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func readText(t *testing.T, file string) string {
	t.Helper()
	data, err := os.ReadFile(file)
	must(t, err)
	return string(data)
}

func install(t *testing.T, home string) *Changes {
	t.Helper()
	changes, err := Install(home, Handler{})
	must(t, err)
	if description, ok := Status(home); !ok {
		t.Fatal(description)
	}
	return changes
}

func remove(t *testing.T, home string) {
	t.Helper()
	_, err := Remove(home)
	must(t, err)
}

func FuzzRemoveUndoesInstall(f *testing.F) {
	for _, seed := range []string{
		"", "\n", "a = 1", "# note\na = 1\n\n", "\uFEFFa = 1\r\n[b]\r\nc = 2\r\n", "hooks = []\n[b]\nhooks = []\n",
		"hooks = [ # mine\n  {event = 'Stop', command = 'x'}\n]\n", "[[hooks]]\nevent = 'Stop'\ncommand = 'other hook' # mine",
		"text = '''\n[[hooks]]\ncommand = 'omk-ci hook'\n'''\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		before, err := parseConfig(text)
		if err != nil || len(before.ownHooks()) > 0 {
			t.Skip("not a config without our hooks")
		}
		const command = "'/my tools/omk-ci' hook"
		installed, err := before.reinstalled(command)
		if err != nil {
			t.Skip("`hooks` is not a list")
		}
		after, _ := parseConfig(installed)
		if own := after.ownHooks(); !covers(own, command) || after.without(own) != text {
			t.Fatalf("installed %q, and got back %q", installed, after.without(own))
		}
	})
}

func TestInstallReplacesHooksThatKimiRewrote(t *testing.T) {
	const others = "[[hooks]]\nevent = \"Stop\"\ncommand = \"notify\"\n\n# about b\n[b]\nc = 1\n"
	home := t.TempDir()
	must(t, os.WriteFile(configFile(home), []byte("[[hooks]]\ncommand = \"/old/omk-ci hook\"\nevent = \"Stop\"\n"+others), 0o600))
	if description, ok := Status(home); ok || !strings.Contains(description, "only some") {
		t.Error(description)
	}
	install(t, home)
	if again := install(t, home); len(again.Written) > 0 {
		t.Errorf("a second setup wrote %v", again.Written)
	}
	remove(t, home)
	if got := readText(t, configFile(home)); got != others {
		t.Errorf("left %q", got)
	}
}

func TestInstallKeepsLinkModeAndUsersSkill(t *testing.T) {
	home, dotfile := t.TempDir(), filepath.Join(t.TempDir(), "kimi.toml")
	own := installedSkill(home, "ralph")
	must(t, os.WriteFile(dotfile, []byte("a = 1\n"), 0o640))
	must(t, os.Symlink(dotfile, configFile(home)))
	must(t, os.MkdirAll(filepath.Dir(own), 0o755))
	must(t, os.WriteFile(own, []byte("mine"), 0o644))
	if changes := install(t, home); len(changes.Kept) != 1 || !strings.Contains(readText(t, dotfile), "[[hooks]]") {
		t.Errorf("%+v", changes)
	}
	remove(t, home)
	info, err := os.Stat(dotfile)
	must(t, err)
	left, _ := filepath.Glob(filepath.Join(home, "skills", "*"))
	if target, _ := os.Readlink(configFile(home)); target != dotfile || info.Mode() != 0o640 || len(left) != 1 || readText(t, own) != "mine" {
		t.Errorf("link %q, mode %v, skills %v", target, info.Mode(), left)
	}
}

func TestEachSkillHasFrontMatterAndText(t *testing.T) {
	for _, name := range skillNames() {
		if !strings.HasPrefix(skillSource(name), "---\nname: "+name+"\ndescription: ") || !strings.HasPrefix(instructions(name), "# ") {
			t.Errorf("%s:\n%s", name, skillSource(name))
		}
	}
}
