package job

import (
	"bytes"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"omk-ci/evidence/textfile"
	"omk-ci/runner/prompt"
	"omk-ci/runner/spec"
	"omk-ci/runner/tasklist"
)

func (j *Job) readList(file string, project Project) error {
	j.Kind = FromList
	if err := j.readSettings(project.Base); err != nil {
		return err
	}
	data, err := textfile.Read(file) // as saved, for ticking changes no other byte
	if err != nil {
		return err
	}
	path, _ := inRepository(project.Top, file)
	// CRLF that only git's checkout added would change every line of the result.
	if committed, err := fs.ReadFile(project.Base, path); err == nil && bytes.Equal(committed, bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))) {
		data = committed
	}
	if err := j.AdoptList(file, List{Path: path, Data: data}); err != nil {
		return err
	}
	if folder, err := filepath.Abs(filepath.Dir(file)); err == nil && folder != project.Top && path != "" {
		j.Spec.Name = filepath.Base(folder)
	}
	for _, sibling := range tasklist.Siblings(file) {
		text, err := spec.ReadFile(sibling)
		if err != nil {
			return err
		}
		name, inside := inRepository(project.Top, sibling)
		if !inside {
			name = filepath.Base(sibling)
		}
		j.Documents = append(j.Documents, prompt.Document{Path: name, Text: string(text)})
	}
	return nil
}

// AdoptList makes the list's tasks the job's. Errors call the list by name.
func (j *Job) AdoptList(name string, source List) error {
	list, err := tasklist.Parse(name, source.Data)
	if err != nil {
		return err
	}
	if err := j.Spec.SetTasks(list.Tasks); err != nil {
		return err
	}
	if j.Spec.Goal == "" {
		j.Spec.Goal = list.Title
	}
	j.List, j.Warnings, j.nothingOpen = &source, append(j.Warnings, list.Warnings...), list.RequireOpen()
	return nil
}

// Inputs lists the repository's files that the job took from disk, committed or not.
func (j *Job) Inputs() []string {
	var paths []string
	if j.Kind == FromSpec || j.Kind == FromGoal && !j.fromBase {
		paths = slices.Clone(j.SpecFiles)
	}
	if j.List != nil {
		paths = append(paths, j.List.Path)
	}
	for _, document := range j.Documents {
		paths = append(paths, document.Path)
	}
	return paths
}

// OwnFiles lists the files of the result that omk-ci writes, and that no worker can change.
func (j *Job) OwnFiles() []string {
	var paths []string
	for path := range j.Written {
		paths = append(paths, path)
	}
	if j.List != nil && j.List.Path != "" {
		paths = append(paths, j.List.Path)
	}
	return paths
}

// RequireFreshTasks refuses a list that a model wrote if it would skip work, or leave a failure out of the verdict.
func (j *Job) RequireFreshTasks() error {
	for _, task := range j.Spec.Tasks {
		if task.Done || task.OnFailure == spec.Ignore && j.Spec.Defaults.OnFailure != spec.Ignore {
			return fmt.Errorf("task %s is ticked or optional: write every task as a plain, open box", task.ID)
		}
	}
	return j.Spec.CheckRoles(j.Roles.Names())
}
