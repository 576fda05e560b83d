package mode

import (
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"
)

func withConfig(config string) fstest.MapFS {
	return fstest.MapFS{
		ConfigFile:            {Data: []byte(config)},
		".omk/modes/a.md":     {Data: []byte("\uFEFFBe brief.\r\nBe kind.\r\n")},
		".omk/modes/empty.md": {Data: []byte("\n")},
		".omk/modes/latin.md": {Data: []byte("caf\xe9")},
	}
}

func TestUserModes(t *testing.T) {
	const config = "{\r\n\"Zen\": {\"file\": \"a.md\", \"emoji\": \"🧘\"},\r\n\"c++\": {\"file\": \"./a.md\"},\r\n\"ulw\": {\"file\": \"a.md\"}}"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(config)
	if err != nil {
		t.Fatal(err)
	}
	for _, saved := range []string{config, "\uFEFF" + config, utf16} {
		catalog := load(t, withConfig(saved))
		found := catalog.Detect("/zen C++ ultrawork", Agent{})
		if names(found) != "ultrawork zen c++" || found[0].Text != "Be brief.\nBe kind." || found[1].Title() != "🧘 zen" {
			t.Errorf("found %+v", found)
		}
		if combined := catalog.Detect("hpp ulw", Agent{})[0]; !strings.HasSuffix(combined.Text, "Be kind.") {
			t.Errorf("the combined form ignores the replacement: %q", combined.Text)
		}
	}
	if found := load(t, withConfig(config), "zen").Detect("zen", Agent{}); found != nil {
		t.Errorf("a disabled mode is found: %+v", found)
	}
}

func TestBrokenConfigIsNamedWithItsLine(t *testing.T) {
	for config, want := range map[string]string{
		"":                                     ":1: not valid JSON",
		"{\n\"a\": {\"file\": \"a.md\"},\n}":   ":3: not valid JSON",
		"\n[]":                                 ":2: expected an object",
		"{\n\"a\": \"a.md\"}":                  `:2: mode "a": expected {"file"`,
		"{\n\n\"a\": {\"file\": \"gone.md\"}}": `:3: mode "a": .omk/modes/gone.md does not exist`,
		`{"a": {"fiel": "a.md"}}`:              `:1: mode "a": unknown key "fiel"`,
		`{"a": {}}`:                            `:1: mode "a": "file" must name`,
		`{"a": {"file": "../../.env"}}`:        `:1: mode "a": "file" must name`,
		`{"a": {"file": "empty.md"}}`:          `:1: mode "a": .omk/modes/empty.md is empty`,
		`{"a": {"file": "latin.md"}}`:          `:1: mode "a": .omk/modes/latin.md:1: this is not UTF-8`,
		`{"": {"file": "a.md"}}`:               `:1: mode "": a keyword has`,
		`{"a": {"file": "a.md"}, "A": {"file": "a.md"}}`: `:1: mode "A": the keyword is listed twice`,
	} {
		catalog, err := Load(withConfig(config), nil)
		if err == nil || !strings.HasPrefix(err.Error(), ConfigFile+want) {
			t.Errorf("%q gives %v, want %s", config, err, want)
		}
		if names(catalog.Detect("ulw", Agent{})) != Ultrawork {
			t.Errorf("%q takes the built-in modes away", config)
		}
	}
}

func FuzzConfig(f *testing.F) {
	for _, seed := range []string{`{"a": {"file": "a.md"}}`, `{"a": null}`, `{"a": {"file": 1}}`, "{", "null", "1e999"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, config string) {
		if _, err := Load(withConfig(config), nil); err != nil && !strings.HasPrefix(err.Error(), ConfigFile) {
			t.Fatalf("the error does not name the file: %v", err)
		}
	})
}
