package job

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"slices"

	"omk-ci/evidence"
	"omk-ci/evidence/record"
	"omk-ci/evidence/redact"
	"omk-ci/runner/spec"
)

// Save stores the job in the run folder, without secrets, and returns its path there.
func (j *Job) Save(log *record.Log, redactor *redact.Redactor) (string, error) {
	stored := *j
	if j.List != nil {
		// As base64 it would not survive redaction.
		clean := []byte(redactor.String(string(j.List.Data)))
		stored.List = &List{Path: j.List.Path, Data: clean, Redacted: j.List.Redacted || !bytes.Equal(clean, j.List.Data)}
	}
	data, err := json.Marshal(stored)
	if clean := redactor.JSON(data); err == nil && !bytes.Equal(clean, data) {
		data, err = j.markRedacted(clean)
	}
	file := log.Store("workers/job.json")
	_, _ = file.Write(data) // a failed write is the log's to report
	return file.Close(), err
}

// markRedacted puts the tasks' ids back, which events and folders hold as they are.
func (j *Job) markRedacted(data []byte) ([]byte, error) {
	var clean Job
	if err := json.Unmarshal(data, &clean); err != nil || clean.Spec == nil || len(clean.Spec.Tasks) != len(j.Spec.Tasks) {
		return nil, record.Preflightf("a secret is a word of the spec's own syntax, so the spec cannot be stored: choose another secret")
	}
	for i, task := range j.Spec.Tasks {
		clean.Spec.Tasks[i].ID, clean.Spec.Tasks[i].Needs = task.ID, task.Needs
	}
	clean.Redacted = true
	return json.Marshal(clean)
}

// LostSettings reports whether redaction has changed more of a stored job than its prose, which workers
// only ever see redacted.
func (j *Job) LostSettings() bool {
	if !j.Redacted {
		return false
	}
	settings := *j.Spec
	settings.Name, settings.Goal, settings.Defaults.Prompt, settings.Tasks = "", "", "", slices.Clone(settings.Tasks)
	for i := range settings.Tasks {
		settings.Tasks[i].Prompt = ""
	}
	data, _ := json.Marshal(settings) // it was JSON a moment ago
	return bytes.Contains(data, []byte(redact.Mask))
}

// RequireStorableList refuses a list that would bring a secret into the result. One that the base has
// can be read from there again.
func (j *Job) RequireStorableList(base fs.FS, redactor *redact.Redactor) error {
	if j.List == nil || j.List.Path == "" || redactor.String(string(j.List.Data)) == string(j.List.Data) {
		return nil
	}
	if committed, err := fs.ReadFile(base, j.List.Path); err == nil && bytes.Equal(committed, j.List.Data) {
		return nil
	}
	return record.Preflightf("%s holds a secret, which the result would commit: take it out of the list", j.List.Path)
}

// RestoreList reads a list that was stored redacted from the base again.
func (j *Job) RestoreList(base fs.FS) (err error) {
	if j.List != nil && j.List.Redacted && j.List.Path != "" {
		j.List.Data, err = fs.ReadFile(base, j.List.Path)
	}
	return err
}

// Open reads the job that a run stored.
func Open(files fs.FS, rec *record.Record) (*Job, error) {
	run := rec.Run
	if run.Spec == "" {
		return nil, fmt.Errorf("run %s stopped before it had a spec: start it again", run.ID)
	}
	data, err := fs.ReadFile(files, run.Spec)
	if err != nil {
		return nil, err
	}
	job := &Job{Spec: &spec.Spec{}}
	if err := json.Unmarshal(data, job); err != nil || job.Spec == nil || !job.isSound() || !job.fits(rec) {
		return nil, fmt.Errorf("%s of run %s is damaged", run.Spec, run.ID)
	}
	return job, nil
}

// isSound checks what a forged job could abuse: ids name folders, its own files are written, and gates must be able to run.
func (j *Job) isSound() bool {
	return !slices.ContainsFunc(j.OwnFiles(), func(path string) bool { return !fs.ValidPath(path) }) &&
		!slices.ContainsFunc(j.Spec.Tasks, func(task spec.Task) bool { return spec.CheckID(task.ID) != nil || task.Retries == nil }) &&
		!slices.ContainsFunc(slices.Collect(j.Gates()), func(gate evidence.Gate) bool { return gate.Validate() != nil })
}

// fits reports whether the record tells of this job, and passes only tasks that it merged.
func (j *Job) fits(rec *record.Record) bool {
	merged := map[string]bool{}
	for _, landing := range rec.Merges {
		merged[landing.Task] = true
	}
	same := func(task spec.Task, told *record.Task) bool {
		return task.ID == told.ID && task.Done == told.Done && slices.Equal(task.Needs, told.Needs) &&
			(told.Status != record.StatusPassed || merged[task.ID])
	}
	unplanned := len(rec.Tasks) == 0 && len(rec.Checks) == 0
	return rec.Run.Verify == (j.Kind == Verify) && (unplanned || slices.EqualFunc(j.Spec.Tasks, rec.Tasks, same))
}
