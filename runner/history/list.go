package history

import (
	"fmt"
	"io"
	"path/filepath"
	"text/tabwriter"
	"time"

	"github.com/sourcegraph/conc/iter"

	"omk-ci/evidence/plain"
	"omk-ci/evidence/record"
)

// Entry is one line of the list of runs.
type Entry struct {
	RunID   string         `json:"run_id"`
	Name    string         `json:"name"`
	Verdict record.Verdict `json:"verdict"`
	Class   record.Class   `json:"class,omitempty"`
	Started time.Time      `json:"started"`
	Seconds float64        `json:"seconds"`
	Passed  int            `json:"tasks_passed"`
	Tasks   int            `json:"tasks"`
	Branch  string         `json:"branch"`
	Dir     string         `json:"dir"`
	Problem string         `json:"problem,omitempty"` // why the run cannot be read
}

// List describes the repository's runs, the latest first. A damaged one is listed with its problem.
func List() []Entry {
	return iter.Map(folders(), func(dir *string) Entry {
		entry := Entry{RunID: filepath.Base(*dir), Dir: *dir}
		rec, err := record.Load(*dir)
		if err != nil {
			entry.Problem = err.Error()
			return entry
		}
		entry.Name, entry.Verdict, entry.Branch, entry.Tasks = rec.Run.Name, rec.Verdict, rec.Branch, len(rec.Tasks)
		entry.Started, entry.Seconds = rec.Started, rec.Updated.Sub(rec.Started).Seconds()
		if rec.Failure != nil {
			entry.Class = rec.Failure.Class
		}
		for _, task := range rec.Tasks {
			if task.Status == record.StatusPassed {
				entry.Passed++
			}
		}
		return entry
	})
}

// WriteTable prints the list for people.
func WriteTable(w io.Writer, entries []Entry) error {
	if len(entries) == 0 {
		_, err := fmt.Fprintln(w, "No runs yet. Start one with `omk-ci run`.")
		return err
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "RUN\tNAME\tVERDICT\tTASKS\tSTARTED\tTOOK")
	for _, e := range entries {
		if e.Problem != "" {
			fmt.Fprintf(table, "%s\t\tdamaged\t\t\t%s\n", e.RunID, e.Problem)
			continue
		}
		verdict := string(e.Verdict)
		if e.Class != "" {
			verdict += " (" + string(e.Class) + ")"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%d/%d\t%s\t%s\n", e.RunID, plain.Line(e.Name, 30), verdict, e.Passed, e.Tasks,
			e.Started.Local().Format("2006-01-02 15:04"), time.Duration(e.Seconds*float64(time.Second)).Round(100*time.Millisecond))
	}
	return table.Flush()
}
