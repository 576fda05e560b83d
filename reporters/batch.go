package reporters

import (
	"errors"
	"fmt"
	"io"
	"os"

	"omk-ci/evidence/record"
	"omk-ci/reporters/html"
	"omk-ci/reporters/junit"
	"omk-ci/reporters/markdown"
)

type batchReport struct {
	format, file string
	write        func(io.Writer, *record.Batch) error
}

func batchReports() []batchReport {
	return []batchReport{
		{"json", record.ResultsFile, func(w io.Writer, b *record.Batch) error { return WriteJSON(w, b) }},
		{"junit", record.BatchJUnitFile, junit.WriteBatch},
		{"markdown", record.SummaryFile, markdown.WriteBatch},
		{"html", record.BatchHTMLFile, html.WriteBatch},
	}
}

func (report batchReport) of(b *record.Batch) func(io.Writer) error {
	return func(w io.Writer) error { return report.write(w, b) }
}

// RenderBatch writes the batch's report of that format.
func RenderBatch(format string, w io.Writer, b *record.Batch) error {
	for _, report := range batchReports() {
		if report.format == format {
			return buffered(w, report.of(b))
		}
	}
	return unknownFormat(format)
}

// WriteBatch writes every report into the batch folder. One that fails does not stop the others.
func WriteBatch(dir string, b *record.Batch) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return fmt.Errorf("write the reports: %w", err)
	}
	defer root.Close()
	for _, report := range batchReports() {
		err = errors.Join(err, replace(root, report.file, report.of(b)))
	}
	return err
}
