// Package scaffold writes the files with which a repository starts to use omk-ci.
package scaffold

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"omk-ci/evidence"
	"omk-ci/runner/detect"
	"omk-ci/runner/spec"
)

// Options are the user's choices.
type Options struct {
	Gates []string // in place of the detected test command
	Setup []string // in place of the detected set-up
	Force bool     // replace files that exist

	GitHub bool   // also write the workflow that verifies pull requests
	Action string // what that workflow uses, in place of the placeholder
}

// Result says what was written.
type Result struct {
	Files []string        `json:"files"`
	Name  string          `json:"name"`
	Kind  string          `json:"kind"` // the detected toolchain, if any
	Setup []string        `json:"setup"`
	Gates []evidence.Gate `json:"gates"`
	Next  []string        `json:"next"` // commands to try
}

// file is one thing to write.
type file struct {
	name string // from the top of the repository
	data []byte
}

// Init writes the files into the repository at top. It writes none if one of them is in the way.
func Init(top string, options Options) (*Result, error) {
	result := &Result{Name: filepath.Base(top), Setup: []string{}, Gates: []evidence.Gate{}}
	var files []file
	if !keepsSpec(top, options) {
		text, err := result.detect(top, options)
		if err != nil {
			return nil, err
		}
		files = append(files, file{spec.DefaultFile, text})
	}
	if options.GitHub {
		verify, err := workflow(options.Action)
		if err != nil {
			return nil, err
		}
		files = append(files, verify)
		if options.Action == "" {
			result.Next = append(result.Next, "# in "+workflowFile+", replace "+placeholder+" with the repository that holds omk-ci")
		}
	}
	var names []string
	for _, file := range files {
		names = append(names, file.name)
	}
	result.Next = append(result.Next, "# on your main branch: verify refuses a change that brings its own spec",
		fmt.Sprintf("git add %s && git commit -m 'Add %s'", strings.Join(names, " "), names[0]),
		"omk-ci doctor", `omk-ci run --goal "what you want done"`)
	var err error
	result.Files, err = write(top, files, options.Force)
	return result, err
}

// keepsSpec is true where only the workflow is asked for, even with Force.
func keepsSpec(top string, options Options) bool {
	_, err := os.Stat(filepath.Join(top, spec.DefaultFile))
	return err == nil && options.GitHub && len(options.Gates)+len(options.Setup) == 0
}

// detect fills in what the repository and the options say, and returns the spec's text.
func (r *Result) detect(top string, options Options) ([]byte, error) {
	project := detect.Inspect(os.DirFS(top))
	r.Kind, r.Gates, r.Setup = project.Kind, GatesFor(project, options.Gates), append(r.Setup, project.Setup...)
	if len(options.Gates) > 0 {
		r.Setup = append([]string{}, project.SetupFor(options.Gates)...)
	}
	if len(options.Setup) > 0 {
		r.Setup = options.Setup
	}
	if len(r.Gates) == 0 {
		return nil, errors.New("found no test command in this repository\n" +
			"  fix: name the command that checks the work: omk-ci init --gate 'COMMAND'")
	}
	return r.spec()
}

// GatesFor returns a gate for each command, or else those of the project's own tests.
func GatesFor(project detect.Project, commands []string) (gates []evidence.Gate) {
	for _, command := range commands {
		gates = append(gates, evidence.Gate{Type: evidence.CommandPass, Command: command})
	}
	if len(gates) == 0 {
		return project.Gates()
	}
	return gates
}

func write(top string, files []file, force bool) (paths []string, err error) {
	root, err := os.OpenRoot(top) // a link in the repository cannot lead a write out of it
	if err != nil {
		return nil, err
	}
	defer root.Close()
	for _, file := range files {
		if _, err := root.Lstat(file.name); !force && !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%s already exists\n  fix: edit it, or replace it with --force", filepath.Join(top, file.name))
		}
	}
	for _, file := range files {
		if err := errors.Join(root.MkdirAll(filepath.Dir(file.name), 0o777), root.WriteFile(file.name, file.data, 0o666)); err != nil {
			return nil, err
		}
		paths = append(paths, filepath.Join(top, file.name))
	}
	return paths, nil
}

// String is what `init` prints.
func (r *Result) String() string {
	var text strings.Builder
	for _, name := range r.Files {
		fmt.Fprintln(&text, "Wrote", name)
	}
	for _, command := range r.Setup {
		fmt.Fprintln(&text, "  setup:", command)
	}
	for _, gate := range r.Gates {
		fmt.Fprintln(&text, "  gate: ", gate.Command)
		if len(gate.WhenChanged) > 0 {
			fmt.Fprintln(&text, "         on a change to", strings.Join(gate.WhenChanged, " "))
		}
	}
	fmt.Fprintf(&text, "\nNext, from the top of the repository:\n  %s\n", strings.Join(r.Next, "\n  "))
	return text.String()
}
