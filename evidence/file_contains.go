package evidence

import (
	"bytes"
	"fmt"
	"io/fs"
	"path"
	"regexp"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"omk-ci/evidence/plain"
	"omk-ci/evidence/record"
)

func fileContains() kind {
	return kind{name: FileContains, required: []string{"path", "pattern"}, readsTree: true, check: onBothTrees(checkFileContains)}
}

func checkFileContains(g Gate, files fs.FS) (record.Outcome, error) {
	pattern, err := regexp.Compile("(?m)" + g.Pattern)
	if err != nil {
		return record.Outcome{}, fmt.Errorf("compile the pattern: %w", err)
	}
	if found, err := checkFileExists(g, files); err != nil || !found.Passed {
		return found, err
	}
	name := path.Clean(g.Path)
	if isFolder(files, name) {
		return record.Failf("%s is a folder, not a file", name), nil
	}
	raw, err := fs.ReadFile(files, name)
	if err != nil {
		return record.Outcome{}, fmt.Errorf("read %s: %w", name, err)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	if err != nil {
		return record.Outcome{}, fmt.Errorf("decode %s: %w", name, err)
	}
	// The first try serves a pattern that asks for \r, the second one that ends in $.
	if pattern.Match(text) || pattern.Match(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))) {
		return record.Passf("%s matches %s", name, plain.Line(g.Pattern, labelWidth)), nil
	}
	return record.Failf("%s does not match %s", name, plain.Line(g.Pattern, labelWidth)), nil
}
