// Package reporters turns the record of a run into files. It reads nothing but the record and the run folder.
package reporters

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"

	"omk-ci/evidence/record"
	"omk-ci/reporters/html"
	"omk-ci/reporters/junit"
	"omk-ci/reporters/markdown"
)

// A reporter renders a record. files is the run folder, which holds the logs and patches that the record names.
type reporter func(w io.Writer, r *record.Record, files fs.FS) error

// Render writes the report of that format.
func Render(format string, w io.Writer, r *record.Record, files fs.FS) error {
	report, ok := map[string]reporter{
		"junit":    junit.Write,
		"markdown": markdown.Write,
		"html":     html.Write,
		"json":     state(""),
	}[format]
	if !ok {
		return unknownFormat(format)
	}
	return buffered(w, func(w io.Writer) error { return report(w, r, files) })
}

func unknownFormat(format string) error {
	return fmt.Errorf("unknown report format %q: use junit, markdown, html or json", format)
}

func buffered(w io.Writer, render func(io.Writer) error) error {
	buffer := bufio.NewWriterSize(w, 64<<10)
	if err := render(buffer); err != nil {
		return err
	}
	return buffer.Flush()
}

func state(dir string) reporter {
	return func(w io.Writer, r *record.Record, _ fs.FS) error { return WriteJSON(w, r.State(dir)) }
}

func evidence(w io.Writer, r *record.Record, _ fs.FS) error {
	return WriteJSON(w, struct {
		Format int `json:"format"`
		*record.Record
	}{record.Format, r})
}

// WriteJSON writes indented JSON that is safe in a CI log, where "##[" is a command even inside a string.
func WriteJSON(w io.Writer, value any) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return writeDisarmed(w, data)
}

// WriteJSONLine is WriteJSON on one line, for streams.
func WriteJSONLine(w io.Writer, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return writeDisarmed(w, data)
}

func writeDisarmed(w io.Writer, data []byte) error {
	_, err := w.Write(append(bytes.ReplaceAll(data, []byte("##["), []byte(`##\u005b`)), '\n'))
	return err
}
