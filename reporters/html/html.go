// Package html renders a run as one page that needs no network and runs no script.
package html

import (
	"html/template"
	"io"
	"io/fs"
	"strings"

	"omk-ci/evidence/record"
	"omk-ci/reporters/markdown"
)

// Write renders the page.
func Write(w io.Writer, r *record.Record, files fs.FS) error {
	var text strings.Builder
	if err := markdown.Write(&text, r, files); err != nil {
		return err
	}
	_, err := io.WriteString(w, "<!doctype html><meta charset=utf-8><title>omk-ci</title><pre>"+template.HTMLEscapeString(text.String())+"</pre>\n")
	return err
}
