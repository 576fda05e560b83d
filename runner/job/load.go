package job

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"omk-ci/evidence"
	"omk-ci/evidence/plain"
	"omk-ci/evidence/protect"
	"omk-ci/evidence/record"
	"omk-ci/runner/detect"
	"omk-ci/runner/prompt"
	"omk-ci/runner/spec"
	"omk-ci/runner/tasklist"
)

// Request is what the user asked for.
type Request struct {
	Kind     Kind // Verify, FromFeature, FromGoal, or empty for whatever SpecPath holds
	SpecPath string
	Goal     string

	Gates, Setup, MayChange       []string
	Agent                         spec.Agent // replaces the spec's, and its tasks'
	ModelScript                   string
	AllowEmpty, NoReview, NoModes bool
}

// Project is the repository that a job is for.
type Project struct {
	Top  string // its checkout
	Base fs.FS  // the tree that the run starts from
}

// Load reads and checks a job, as far as showing its plan needs: see RequireWork.
func Load(request Request, project Project) (*Job, error) {
	j := &Job{Format: record.Format, Kind: request.Kind, AllowEmpty: request.AllowEmpty, NoReview: request.NoReview}
	if err := j.read(request, project); err != nil {
		return nil, err
	}
	if err := j.applyFlags(request); err != nil {
		return nil, err
	}
	j.warnOfUnusedSettings(request, project)
	if implied := j.Kind != FromSpec || j.Spec.NewProject; implied || len(j.Spec.Setup) > 0 {
		detected := detect.Inspect(project.Base)
		if j.Compiled = append(detect.Builds(j.Spec.Setup), detected.Compiled...); implied {
			j.complete(project.Base, detected)
		}
	}
	if err := j.Reattach(request, project.Top); err != nil {
		return nil, err
	}
	var err error
	disk := os.DirFS(project.Top)
	if j.Roles, err = prompt.LoadRoles(disk); err != nil {
		return nil, err
	}
	if err := j.Spec.CheckRoles(j.Roles.Names()); err != nil {
		return nil, err
	}
	if request.NoModes || j.Kind == Verify {
		return j, nil
	}
	return j, j.detectModes(disk)
}

func (j *Job) read(request Request, project Project) error {
	switch j.Kind {
	case Verify:
		return j.readForVerify(request.SpecPath, project)
	case FromGoal, FromFeature:
		if strings.TrimSpace(request.Goal) == "" {
			return errors.New("the goal is empty: say in a sentence what should change")
		}
		err := j.readSettings(project.Base)
		if err == nil {
			j.Spec.Goal, j.Sentence = request.Goal, true
		}
		return err
	}
	file, err := locate(request.SpecPath, project.Top)
	if err != nil {
		return err
	}
	if tasklist.IsList(file) {
		return j.readList(file, project)
	}
	return j.readSpec(file, project.Top)
}

func locate(path, top string) (string, error) {
	if path != "" {
		return tasklist.Locate(path)
	}
	for _, dir := range []string{".", top} {
		file := filepath.Join(dir, spec.DefaultFile)
		if _, err := os.Stat(file); err == nil {
			return file, nil
		}
	}
	return "", errors.New("there is no omk.yaml here: give --goal TEXT or --spec FILE, or write one with `omk-ci init`")
}

func (j *Job) readSpec(file, top string) error {
	data, err := spec.ReadFile(file)
	if err != nil {
		return err
	}
	if err := j.decode(file, data); err != nil {
		return err
	}
	if path, ok := inRepository(top, file); ok {
		j.SpecFiles = append(j.SpecFiles, path)
	}
	if j.Kind == Verify {
		return nil
	}
	j.Kind = FromSpec
	if len(j.Spec.Tasks) == 0 {
		if strings.TrimSpace(j.Spec.Goal) == "" {
			return fmt.Errorf("%s has neither tasks nor a goal: add one of them, or give --goal TEXT", file)
		}
		j.Kind = FromGoal
	}
	return nil
}

func (j *Job) decode(name string, data []byte) (err error) {
	if j.Spec, err = spec.Decode(name, data); err == nil {
		j.Warnings = append(j.Warnings, j.Spec.Warnings...)
	}
	return err
}

// readSettings takes every key but tasks and goal from the base's omk.yaml, if it has one.
func (j *Job) readSettings(base fs.FS) error {
	data, err := fs.ReadFile(base, spec.DefaultFile)
	if errors.Is(err, fs.ErrNotExist) {
		j.DetectSetup = true
		return j.decode(spec.DefaultFile, []byte("name: omk"))
	} else if err != nil {
		return err
	}
	if err := j.decode(spec.DefaultFile, data); err != nil {
		return err
	}
	j.Spec.Tasks, j.Spec.Goal, j.SpecFiles, j.fromBase = nil, "", []string{spec.DefaultFile}, true
	return nil
}

// warnOfUnusedSettings tells of an omk.yaml that is only on disk, whose gates its author expects to count.
func (j *Job) warnOfUnusedSettings(request Request, project Project) {
	if len(j.SpecFiles) > 0 || request.SpecPath != "" && j.Kind != FromList {
		return
	}
	if _, err := os.Stat(filepath.Join(project.Top, spec.DefaultFile)); err == nil {
		j.Warnings = append(j.Warnings, "omk.yaml was not used, for the base commit does not have it: commit it first.")
	}
}

// readForVerify reads a spec of the repository from the base, so that a change cannot loosen its own gates.
func (j *Job) readForVerify(file string, project Project) error {
	if file == "" {
		return j.readSettings(project.Base)
	}
	if info, err := os.Stat(file); tasklist.IsList(file) || err == nil && info.IsDir() {
		return fmt.Errorf("verify needs gates, and %s is a task list or a folder: name a spec in YAML or JSON, or a check with --gate", file)
	}
	path, inside := asSpelled(project.Top, file)
	data, err := fs.ReadFile(project.Base, path)
	if err != nil {
		path, inside = inRepository(project.Top, file)
		data, err = fs.ReadFile(project.Base, path)
	}
	if inside && err == nil {
		j.SpecFiles, err = []string{path}, j.decode(file, data)
	} else {
		err = j.readSpec(file, project.Top)
	}
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(j.Spec.Gates, evidence.Gate.Decides) {
		j.Spec.Gates, _ = j.FinalGates(j.Spec.Tasks)
	}
	j.Spec.Tasks = nil
	return nil
}

// complete gives a job with no check of its own the repository's test command.
func (j *Job) complete(base fs.FS, project detect.Project) {
	if !slices.ContainsFunc(j.Spec.Gates, evidence.Gate.Decides) {
		j.Spec.Gates = append(j.Spec.Gates, project.Gates()...)
	}
	j.NewProject = j.Kind != Verify && slices.ContainsFunc(j.Spec.Gates, func(gate evidence.Gate) bool {
		return gate.RunsCommand() && protect.NeedsManifest(base, gate.Command)
	})
	if j.DetectSetup = len(j.Spec.Setup) == 0 && (j.DetectSetup || j.NewProject); j.DetectSetup {
		j.Spec.Setup = j.SetupOf(project)
	}
}

// SetupOf is the part of a detected set-up that the final gates call for.
func (j *Job) SetupOf(project detect.Project) []string {
	var commands []string
	for _, gate := range j.Spec.Gates {
		if gate.Decides() {
			commands = append(commands, gate.Command)
		}
	}
	return project.SetupFor(commands)
}

// Slug makes a short name for a file or folder from a sentence.
func Slug(text string) string {
	words := strings.FieldsFunc(strings.ToLower(plain.Line(text, 200)), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9')
	})
	if len(words) == 0 {
		return "goal"
	}
	return strings.Join(words[:min(len(words), 5)], "-")
}
