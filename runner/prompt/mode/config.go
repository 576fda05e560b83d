package mode

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"omk-ci/evidence/plain"
	"omk-ci/evidence/textfile"
)

// ConfigFile maps each keyword of a user's to its mode.
const ConfigFile = ".omk/modes/config.json"

const entryForm = `{"file": "NAME.md", "label": "…", "emoji": "…", "description": "…"}`

// readConfig returns the user's modes in the order of the file.
func readConfig(repo fs.FS) ([]Mode, error) {
	text, err := textfile.ReadFS(repo, ConfigFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	fault := func(offset int64, err error) error {
		return fmt.Errorf("%s:%d: %w", ConfigFile, 1+strings.Count(text[:offset], "\n"), err)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(json.RawMessage))); ok {
		return nil, fault(max(0, syntax.Offset-1), fmt.Errorf("not valid JSON: %w", syntax))
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	if opening, _ := decoder.Token(); opening != json.Delim('{') {
		return nil, fault(decoder.InputOffset(), errors.New(`expected an object: {"KEYWORD": `+entryForm+`}`))
	}
	var modes []Mode
	for decoder.More() {
		key, _ := decoder.Token() // the syntax is sound, so this is a string
		offset := decoder.InputOffset()
		m, err := readEntry(repo, key.(string), decoder)
		if err == nil && slices.ContainsFunc(modes, func(earlier Mode) bool { return earlier.Name == m.Name }) {
			err = errors.New("the keyword is listed twice; keep one")
		}
		if err != nil {
			return nil, fault(offset, fmt.Errorf("mode %q: %w", key, err))
		}
		modes = append(modes, m)
	}
	return modes, nil
}

func readEntry(repo fs.FS, keyword string, decoder *json.Decoder) (Mode, error) {
	const longestKeyword, longestLine = 64, 200
	var entry map[string]string
	if decoder.Decode(&entry) != nil {
		return Mode{}, errors.New("expected " + entryForm)
	}
	for _, key := range slices.Sorted(maps.Keys(entry)) {
		if !slices.Contains([]string{"file", "label", "emoji", "description"}, key) {
			return Mode{}, fmt.Errorf("unknown key %q; expected %s", key, entryForm)
		}
	}
	if keyword == "" || plain.Line(keyword, longestKeyword) != keyword {
		return Mode{}, fmt.Errorf("a keyword has 1 to %d printable characters, and no space at either end", longestKeyword)
	}
	if !filepath.IsLocal(entry["file"]) {
		return Mode{}, fmt.Errorf(`"file" must name a Markdown file inside %s/`, path.Dir(ConfigFile))
	}
	file := path.Join(path.Dir(ConfigFile), entry["file"])
	text, err := textfile.ReadFS(repo, file)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return Mode{}, fmt.Errorf("%s does not exist", file)
	case err != nil:
		return Mode{}, err
	case strings.TrimSpace(text) == "":
		return Mode{}, fmt.Errorf("%s is empty", file)
	}
	return Mode{
		Name: strings.ToLower(keyword), File: file, Text: strings.TrimSpace(text),
		Label:       plain.Line(entry["label"], longestLine),
		Emoji:       plain.Line(entry["emoji"], longestLine),
		Description: plain.Line(entry["description"], longestLine),
	}, nil
}
