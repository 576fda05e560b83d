package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"mvdan.cc/sh/v3/shell"

	"omk-ci/runner/spec"
)

// manualPages maps each page's path to its text.
func manualPages(t *testing.T) map[string]string {
	t.Helper()
	paths, _ := filepath.Glob("../../docs/*.md") // the pattern is valid
	pages := map[string]string{}
	for _, path := range append(paths, "../../README.md", "../../CHANGELOG.md") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages[path] = string(text)
	}
	return pages
}

func blocks(page, language string) (bodies []string) {
	for _, match := range regexp.MustCompile("(?ms)^```"+language+"\n(.*?)^```").FindAllStringSubmatch(page, -1) {
		bodies = append(bodies, match[1])
	}
	return bodies
}

func TestTheManualsSpecsLoad(t *testing.T) {
	// Workflows, suites and model scripts have tests of their own.
	other := regexp.MustCompile(`(?m)^\s*(- )?(jobs|uses|cases|conversations):`)
	for path, page := range manualPages(t) {
		for _, block := range blocks(page, "yaml") {
			if _, err := spec.Decode(path, []byte(block)); err != nil && !other.MatchString(block) {
				t.Error(err)
			}
		}
	}
}

func TestExampleCommandsParse(t *testing.T) {
	parser := kong.Must(&cli{}, kong.Vars{"version": ""})
	var examples []string
	for _, page := range manualPages(t) {
		examples = append(examples, blocks(page, "sh")...)
	}
	for _, command := range parser.Model.Leaves(true) {
		examples = append(examples, command.Detail)
	}
	lines := regexp.MustCompile(`(?m)^\s*omk-ci ((?:"[^"]*"|'[^']*'|[^|&<>#\n])*)`).
		FindAllStringSubmatch(strings.ReplaceAll(strings.Join(examples, "\n"), "\\\n", ""), -1)
	if len(lines) < 20 {
		t.Fatalf("found only %d examples", len(lines))
	}
	for _, line := range lines {
		args, err := shell.Fields(line[1], func(string) string { return "1" })
		if err == nil {
			trace, _ := kong.Trace(parser, args) // it reports in trace.Error
			err = trace.Error
		}
		if err != nil && !strings.Contains(err.Error(), "no such file") {
			t.Errorf("%s: %v", line[0], err)
		}
	}
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	for path, page := range manualPages(t) {
		for _, link := range regexp.MustCompile(`\]\(([^):#]+)(#[^)]*)?\)`).FindAllStringSubmatch(page, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(path), link[1])); err != nil {
				t.Errorf("%s links to %s, which does not exist", path, link[1])
			}
		}
	}
}
