package github

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"omk-ci/evidence/record"
	"omk-ci/reporters/markdown"
	"omk-ci/reporters/wording"
)

// BatchBody is the summary of a batch with its footer.
func (e Env) BatchBody(b *record.Batch, artifacts string) string {
	footer := e.Footer(artifacts)
	return markdown.FitBatch(b, BodyLimit-len(footer)) + footer
}

// ReportBatch writes the annotation, summary and outputs of a batch. dir is its folder, or empty if it has none.
func (s Step) ReportBatch(b *record.Batch, dir string) error {
	if b.Red() {
		s.annotate([]annotation{{level: levelError, title: "omk-ci: " + wording.BatchName(b), message: wording.BatchCause(b)}})
	}
	outputs := map[string]string{
		"verdict": string(b.Verdict), "class": string(b.Class), "run-id": batchID(b), "dir": dir, "artifacts": dir,
		"results": existing(dir, record.ResultsFile), "junit": existing(dir, record.BatchJUnitFile),
	}
	summary := func(room int) string { return markdown.FitBatch(b, room) }
	return errors.Join(s.Summarize(summary), s.SetOutputs(outputs))
}

// batchID can name an artifact, and differs between the shards of a batch.
func batchID(b *record.Batch) string {
	words := strings.FieldsFunc(wording.Short(b.Name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	id := wording.Join("-", "batch", strings.Join(words, "-"))
	if b.Shard.Of > 0 {
		id += fmt.Sprintf("-shard-%d-of-%d", b.Shard.Index, b.Shard.Of)
	}
	return id
}
