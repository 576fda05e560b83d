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
	project := detect.Inspect(os.DirFS(top))
	result := &Result{
		Name: filepath.Base(top), Kind: project.Kind, Gates: gatesFor(project, options.Gates),
		Setup: append([]string{}, project.Setup...),
		Next:  []string{"git add omk.yaml && git commit -m 'Add omk.yaml'", "omk-ci doctor", `omk-ci run --goal "what you want done"`},
	}
	if len(options.Setup) > 0 {
		result.Setup = options.Setup
	}
	if len(result.Gates) == 0 {
		return nil, errors.New("found no test command in this repository\n" +
			"  fix: name the command that checks the work: omk-ci init --gate 'COMMAND'")
	}
	text, err := result.spec()
	if err != nil {
		return nil, err
	}
	result.Files, err = write(top, []file{{spec.DefaultFile, text}}, options.Force)
	return result, err
}

func gatesFor(project detect.Project, commands []string) (gates []evidence.Gate) {
	for _, command := range commands {
		gates = append(gates, evidence.Gate{Type: evidence.CommandPass, Command: command})
	}
	if len(gates) == 0 && project.Test != "" {
		gates = append(gates, project.Gate())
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
	}
	fmt.Fprintf(&text, "\nNext, from the top of the repository:\n  %s\n", strings.Join(r.Next, "\n  "))
	return text.String()
}
