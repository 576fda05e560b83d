package testreport_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"omk-ci/evidence/testreport"
)

func outline(report testreport.Report) string {
	var parts []string
	for _, c := range report.Cases {
		parts = append(parts, fmt.Sprintf("%s %s", c.FullName(), c.Status))
	}
	for _, unit := range report.Cut {
		parts = append(parts, unit+" cut")
	}
	return strings.Join(parts, "; ")
}

type recording struct {
	file  string
	parse testreport.Parser
	want  string
}

// recordings come from the real runners, through the probes.
func recordings() []recording {
	const js = "/repo/a.test.js g > two failed; /repo/a.test.js g > n 1 passed; /repo/a.test.js g > n 2 passed; /repo/a.test.js g > s skipped"
	return []recording{
		{"go.jsonl", testreport.GoTest, "m/b failed; m/a TestA passed; m/a TestA/x skipped; m/a TestF failed; m/c cut"},
		{"cargo.txt", testreport.Cargo, "calc src/lib.rs i skipped; calc src/lib.rs p passed; calc src/lib.rs o failed; it tests/it.rs failed; Doc-tests calc src/lib.rs - f passed"},
		{"jest.jsonl", testreport.Journal, js},
		{"vitest.jsonl", testreport.Journal, js},
	}
}

func (r recording) read(t testing.TB) []byte {
	data, err := os.ReadFile(filepath.Join("testdata", r.file))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestRecordings(t *testing.T) {
	for _, r := range recordings() {
		if report, err := r.parse(bytes.NewReader(r.read(t))); err != nil || outline(report) != r.want {
			t.Errorf("%s gave %s, %v", r.file, outline(report), err)
		}
	}
}

func TestUnfinishedIsFailed(t *testing.T) {
	for text, parse := range map[string]testreport.Parser{
		`{"Action":"run","Package":"m","Test":"TestA"}`: testreport.GoTest,
		`{"Action":"start","Package":"m"}`:              testreport.GoTest,
		`{"start":{"name":"a"}}`:                        testreport.Journal,
		"/repo\nrunning 2 tests\ntest a ... ok\n":       testreport.Cargo,
	} {
		if report, err := parse(strings.NewReader(text)); err != nil || report.Counts().Failed != 1 || len(report.Cases) != 1 {
			t.Errorf("%q gave %s, %v", text, outline(report), err)
		}
	}
}

const junit = `<testsuites tests="99"><testcase name="café"/><testsuite name="s"><testsuite name="t">
<testcase name="flaky"><flakyFailure><error/></flakyFailure></testcase>
<testcase name="both" classname="c"><failure>` + "\x1b[31m" + `</failure><error/><skipped/></testcase>
<testcase name="off" status="disabled"/></testsuite><error message="a hook"/></testsuite></testsuites>`

func TestJUnitAsItIsSaved(t *testing.T) {
	declare := func(encoding string) string { return `<?xml version="1.0" encoding='` + encoding + `'?>` + "\n" }
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(declare("UTF-16") + junit)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"plain":   junit,
		"Windows": "\uFEFF" + declare("utf-8") + strings.ReplaceAll(junit, "\n", "\r\n"),
		"UTF-16":  utf16,
		"Latin-1": declare("ISO-8859-1") + strings.ReplaceAll(junit, "é", "\xe9"),
		"banner":  "\n> app@1.0.0 test\n\n" + declare("UTF-8") + junit + "\nDone.",
	} {
		const want = "café passed; t flaky passed; c both failed; t off skipped; s failed"
		if report, err := testreport.JUnit(strings.NewReader(text)); err != nil || outline(report) != want {
			t.Errorf("%s gave %s, %v", name, outline(report), err)
		}
	}
}

func TestJUnitRefuses(t *testing.T) {
	for text, want := range map[string]string{
		"\uFEFF \n": "is empty", "ok 1": "not XML", "<html/>": "no testsuite", junit[:90]: "EOF",
		strings.Repeat("<testsuite>", 1000):        "nest",
		`<?xml version="1.0" encoding="klingon"?>`: "write it as UTF-8",
	} {
		if _, err := testreport.JUnit(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q gave %v, want %q", text, err, want)
		}
	}
}

// FuzzParsers gives every input to every parser. None may make more cases than the input has bytes.
func FuzzParsers(f *testing.F) {
	f.Add([]byte(junit))
	for _, r := range recordings() {
		f.Add(r.read(f))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, parse := range []testreport.Parser{testreport.JUnit, testreport.GoTest, testreport.Cargo, testreport.Journal} {
			if report, _ := parse(bytes.NewReader(data)); len(report.Cases) > len(data) {
				t.Errorf("%d cases from %d bytes", len(report.Cases), len(data))
			}
		}
	})
}
