package reporters

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"

	"github.com/sourcegraph/conc/iter"

	"omk-ci/evidence/record"
	"omk-ci/reporters/html"
	"omk-ci/reporters/junit"
	"omk-ci/reporters/markdown"
)

type output struct {
	name   string
	report reporter
}

func outputs(dir string) []output {
	return []output{
		{record.HTMLFile, html.Write},
		{record.StateFile, state(dir)},
		{record.SummaryFile, markdown.Write},
		{record.JUnitFile, junit.Write},
		{record.EvidenceFile, evidence},
		{record.GoalFile, markdown.WriteGoal},
		{record.PlanFile, markdown.WritePlan},
	}
}

// RemoveAll deletes the reports of a run folder, as far as it can.
func RemoveAll(dir string) {
	for _, o := range outputs(dir) {
		_ = os.Remove(filepath.Join(dir, o.name))
	}
}

// WriteFolder writes every report into the run folder. One that fails does not stop the others.
func WriteFolder(dir string, r *record.Record) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return fmt.Errorf("write the reports: %w", err)
	}
	defer root.Close()
	return errors.Join(iter.Map(outputs(dir), func(o *output) error {
		return replace(root, o.name, func(w io.Writer) error { return o.report(w, r, root.FS()) })
	})...)
}

// replace renames a finished file into place, so that no reader sees half of one. It does not sync: the
// event log, or a batch's journal, can give every report again.
func replace(root *os.Root, name string, render func(io.Writer) error) (err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("write %s: %w", name, err)
		}
	}()
	if err := root.MkdirAll(path.Dir(name), 0o755); err != nil {
		return err
	}
	temporary := name + "." + rand.Text() + ".tmp"
	file, err := root.Create(temporary)
	if err != nil {
		return err
	}
	if err = errors.Join(buffered(file, render), file.Close()); err == nil {
		err = root.Rename(temporary, name)
	}
	if err != nil {
		return errors.Join(err, root.Remove(temporary))
	}
	return nil
}
