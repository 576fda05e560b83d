package kimi

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"omk-ci/evidence/record"
)

// fakeNode prints its own version, or that of the script that it is given.
func fakeNode(node, kimi string) string {
	return "#!/bin/sh\necho >>\"$0.calls\"\nif [ \"$1\" = --version ]; then echo " + node + "; else echo " + kimi + "; fi\n"
}

const fakeKimi = "#!/usr/bin/env node\n"

func programs(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestFindNamesTheCure(t *testing.T) {
	t.Setenv("OMK_KIMI", "")
	for want, files := range map[string]map[string]string{
		"npm install -g":       {},
		"needs Node.js":        {"kimi": fakeKimi},
		"Node.js 24.9.0":       {"kimi": fakeKimi, "node": fakeNode("v24.9.0", Version)},
		"Kimi Code 2.2.0":      {"kimi": fakeKimi, "node": fakeNode("v25.0.0", "2.2.0")},
		"Kimi Code 1.40.0":     {"kimi": "#!/bin/sh\necho kimi, version 1.40.0\n"},
		"no version (it broke": {"kimi": "#!/bin/sh\necho it broke; exit 1\n"},
		"ripgrep":              {"kimi": fakeKimi, "node": fakeNode("v24.15.0", Version)},
	} {
		t.Setenv("PATH", programs(t, files))
		if _, err := Find(t.TempDir()); err == nil || record.Classify(err).Class != record.ClassPreflight || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestFindPrefersWhatIsBesideTheChosenKimiAndChecksItOnce(t *testing.T) {
	dir, cache := programs(t, map[string]string{"kimi": fakeKimi, "node": fakeNode("v24.16.0", "3.0.0"), "rg": ""}), t.TempDir()
	t.Setenv("OMK_KIMI", filepath.Join(dir, "kimi"))
	t.Setenv("PATH", programs(t, map[string]string{"node": fakeNode("v20.0.0", "")}))
	for range 2 {
		if _, err := Find(cache); err != nil {
			t.Fatal(err)
		}
	}
	if calls, _ := os.ReadFile(filepath.Join(dir, "node.calls")); len(calls) != 2 {
		t.Errorf("node ran %d times, want once for each version", len(calls))
	}
}

func TestTheInstallScriptPinsTheSameVersion(t *testing.T) {
	script, err := os.ReadFile("../../../scripts/install-kimi.sh")
	if err != nil || !strings.Contains(string(script), "\nkimi="+Version+"\n") {
		t.Errorf("it does not install %s: %v", Version, err)
	}
}
