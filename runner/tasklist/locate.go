package tasklist

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"omk-ci/runner/spec"
)

// IsList reports whether a file's name marks it as a Markdown list, and not a spec.
func IsList(file string) bool {
	return slices.Contains([]string{".md", ".markdown", ".txt"}, strings.ToLower(filepath.Ext(file)))
}

// Locate returns the list or spec that a folder holds. The path of a file is returned as it is.
func Locate(path string) (file string, err error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return path, err
	}
	for _, patterns := range [][]string{
		{"[Tt][Aa][Ss][Kk][Ss].md"},
		{spec.DefaultFile, "omk.yml", "omk.json"},
		{"spec.yaml", "spec.yml", "spec.json", "dag.json", ".omk/dag.json"},
		{"[Tt][Oo][Dd][Oo].md"},
		{"*/tasks.md", "specs/*/tasks.md", "changes/*/tasks.md", ".kiro/specs/*/tasks.md", "openspec/changes/*/tasks.md"},
		{"*.yaml", "*.yml"},
	} {
		switch found := find(path, patterns...); len(found) {
		case 0:
		case 1:
			return found[0], nil
		default:
			return "", &spec.Problem{File: path, Cause: "the folder holds several lists or specs", Fix: "name one of: " + strings.Join(found, ", ")}
		}
	}
	return "", &spec.Problem{File: path, Cause: fmt.Sprintf("the folder holds no tasks.md or %s", spec.DefaultFile), Fix: "name the list or spec itself"}
}

// Siblings returns the documents on disk that explain a list: those beside it, then the project's rules.
func Siblings(listFile string) []string {
	dir := filepath.Dir(listFile)
	found := find(dir, "spec.md", "requirements.md", "bugfix.md", "proposal.md", "plan.md", "design.md",
		"research.md", "data-model.md", "quickstart.md", "contracts/*")
	if filepath.Base(filepath.Dir(absolute(dir))) == "changes" { // OpenSpec; elsewhere specs/ holds other features
		found = append(found, find(dir, "specs/*/spec.md")...)
	}
	for ; ; dir = filepath.Join(dir, "..") {
		rules := find(dir, ".specify/memory/constitution.md", "memory/constitution.md", ".kiro/steering/*.md", "openspec/config.yaml", "openspec/project.md")
		_, err := os.Lstat(filepath.Join(dir, ".git"))
		if atTop := err == nil || absolute(dir) == filepath.Dir(absolute(dir)); atTop || rules != nil {
			return slices.DeleteFunc(append(found, rules...), func(file string) bool { return file == filepath.Clean(listFile) })
		}
	}
}

func absolute(path string) string {
	abs, _ := filepath.Abs(path) // fails only with no working folder, and then no relative path finds a file
	return abs
}

// find returns the regular files that match. It follows no link out of the folder, for their text goes to a model.
func find(dir string, patterns ...string) (files []string) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil
	}
	defer root.Close()
	for _, pattern := range patterns {
		names, _ := fs.Glob(root.FS(), pattern) // fails only for a malformed pattern
		for _, name := range names {
			if info, err := root.Stat(name); err == nil && info.Mode().IsRegular() {
				files = append(files, filepath.Join(dir, name))
			}
		}
	}
	return files
}
