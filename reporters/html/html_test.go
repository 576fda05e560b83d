package html_test

import (
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"omk-ci/evidence/record"
	"omk-ci/reporters/html"
	"omk-ci/reporters/internal/sample"
)

func page(t *testing.T, run sample.Run) string {
	t.Helper()
	var out strings.Builder
	if err := html.Write(&out, run.Record, run.Files); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestGolden(t *testing.T) {
	for _, run := range []sample.Run{sample.Failed(), sample.Passed()} {
		_, body, _ := strings.Cut(page(t, run), "<body>\n")
		sample.Golden(t, run.Name+".html", body)
	}
}

func TestEveryLinkHasItsTargetAfterEveryEvent(t *testing.T) {
	link := regexp.MustCompile(`href="([^"]*)"`)
	for _, run := range append(sample.All(), sample.Large(12, 0)) {
		run.Record = &record.Record{}
		for _, e := range run.Events {
			if err := run.Record.Add(e); err != nil {
				t.Fatal(err)
			}
			text := page(t, run)
			for _, match := range link.FindAllStringSubmatch(text, -1) {
				if !strings.Contains(text, `id="`+strings.TrimPrefix(match[1], "#")+`"`) {
					t.Fatalf("%s after %s: %s leads nowhere", run.Name, e.Type, match[0])
				}
			}
		}
	}
}

func TestAThousandNoisyTasksMakeASmallPage(t *testing.T) {
	text := page(t, sample.Large(1000, 1<<20))
	if len(text) > 10<<20 || !strings.Contains(text, "bytes left out; see logs/check.log") {
		t.Errorf("the page has %d bytes, and must say what it left out", len(text))
	}
	if failed, passed := strings.Index(text, "<b>T1000</b>"), strings.Index(text, "<b>T0001</b>"); failed < 0 || failed > passed {
		t.Error("failed tasks must come first")
	}
}

func TestHostileTextStaysTextInChromium(t *testing.T) {
	var browser string
	for _, name := range []string{"chromium", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			browser = path
		}
	}
	if browser == "" && os.Getenv("CI") != "true" {
		t.Skip("needs chromium or google-chrome")
	}
	dir := t.TempDir()
	file := filepath.Join(dir, "report.html")
	if err := os.WriteFile(file, []byte(page(t, sample.Hostile(sample.Markup))), 0o644); err != nil {
		t.Fatal(err)
	}
	chromium := exec.CommandContext(t.Context(), browser, "--headless", "--no-sandbox", "--disable-gpu", "--disable-quic", "--no-first-run",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--enable-logging=stderr",
		"--user-data-dir="+filepath.Join(dir, "profile"), "--dump-dom", (&url.URL{Scheme: "file", Path: file}).String())
	var log strings.Builder
	chromium.Stderr = &log
	output, err := chromium.Output()
	if err != nil {
		t.Fatalf("%q: %v\n%s", browser, err, log.String())
	}

	// In the serialised DOM, text has its "<" escaped and an element does not.
	dom := string(output)
	if element := regexp.MustCompile(`<(script|img|b id|!--)`).FindString(dom); element != "" {
		t.Errorf("hostile text became the element %s", element)
	}
	if shown := strings.Count(dom, "&lt;script&gt;document.title='PWNED'&lt;/script&gt;"); shown < 10 {
		t.Errorf("the hostile text shows only %d times", shown)
	}
	if !strings.Contains(dom, "default-src 'none'") || strings.Contains(log.String(), "Content Security Policy") {
		t.Errorf("the policy is missing, or refuses part of the page:\n%s", log.String())
	}
}
