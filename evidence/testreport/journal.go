package testreport

import (
	"encoding/json"
	"io"
	"maps"
	"slices"
)

// journalEntry is one line of a journal. Exactly one field is set.
type journalEntry struct {
	Begin, End string // a run, or a file that has a process of its own
	Start      *Case  // a test that a later Case will settle
	Case       *Case
}

// Journal reads the JSON lines that omk-ci's own reporters append for pytest, Jest, Vitest and node.
func Journal(r io.Reader) (Report, error) {
	var report Report
	open, started := map[string]bool{}, map[string]Case{}
	err := eachLine(r, func(line []byte) error {
		var entry journalEntry
		switch err := json.Unmarshal(line, &entry); {
		case err != nil:
			return err
		case entry.Start != nil:
			started[entry.Start.FullName()] = *entry.Start
		case entry.Case != nil:
			delete(started, entry.Case.FullName())
			report.Cases = append(report.Cases, *entry.Case)
		case entry.Begin != "":
			open[entry.Begin] = true
		default:
			delete(open, entry.End)
		}
		return nil
	})
	for _, name := range slices.Sorted(maps.Keys(started)) {
		c := started[name]
		c.Status, c.Message = Failed, unfinished
		report.Cases = append(report.Cases, c)
	}
	report.Cut = slices.Sorted(maps.Keys(open))
	return report, err
}
