package evidence

import (
	"cmp"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"omk-ci/evidence/plain"
	"omk-ci/evidence/record"
	"omk-ci/evidence/testreport"
)

const maxFailedTests = 10

// relocate makes paths relative to the repository, so that a test has one name in every workspace.
func relocate(report *testreport.Report, workspace Workspace) {
	var pairs []string
	for _, place := range [][2]string{{workspace.Dir(), "."}, {workspace.Temp(), "$TMPDIR"}} {
		inside := strings.TrimPrefix(place[1]+"/", "./")
		if resolved, err := filepath.EvalSymlinks(place[0]); err == nil {
			pairs = append(pairs, "file://"+resolved+"/", inside, resolved+"/", inside, resolved, place[1])
		}
		pairs = append(pairs, place[0]+"/", inside, place[0], place[1])
	}
	relative := strings.NewReplacer(pairs...)
	for i := range report.Cases {
		c := &report.Cases[i]
		for _, text := range []*string{&c.Suite, &c.Name, &c.Parent, &c.Dir, &c.File, &c.Message} {
			*text = relative.Replace(*text)
		}
	}
	for i, unit := range report.Cut {
		report.Cut[i] = relative.Replace(unit)
	}
}

func describeFailures(cases []testreport.Case, files fs.FS) []record.TestFailure {
	var failures []record.TestFailure
	for _, c := range cases[:min(len(cases), maxFailedTests)] {
		message := strings.TrimSpace(plain.Text(c.Message))
		file, line := placeOfFailure(c, message, files)
		failures = append(failures, record.TestFailure{Name: plain.Line(c.FullName(), detailWidth), File: file, Line: line, Message: message})
	}
	return failures
}

// placeOfFailure takes the first file:line of the message that is in the test's file, or in any file
// of the repository if that is unknown.
func placeOfFailure(c testreport.Case, message string, files fs.FS) (file string, line int) {
	own := findFile(files, c.Dir, c.File)
	// A Java trace names only the file, whose folder follows from the class.
	javaDir := path.Join("src/test/java", path.Dir(strings.ReplaceAll(c.Suite, ".", "/")))
	for _, match := range regexp.MustCompile(`([^\s:()'"]+\.\w+):(\d+)`).FindAllStringSubmatch(message, -1) {
		file := cmp.Or(findFile(files, c.Dir, match[1]), findFile(files, javaDir, match[1]))
		if line, err := strconv.Atoi(match[2]); err == nil && file != "" && (own == "" || file == own) {
			return file, line
		}
	}
	if own == "" {
		return "", 0
	}
	return own, c.Line
}

// findFile looks for a relative name in dir and each folder above it.
func findFile(files fs.FS, dir, name string) string {
	if name == "" || path.IsAbs(name) {
		return ""
	}
	for dir = path.Clean(dir); ; dir = path.Dir(dir) {
		if info, err := fs.Stat(files, path.Join(dir, name)); err == nil && !info.IsDir() {
			return path.Join(dir, name)
		}
		if dir == path.Dir(dir) {
			return ""
		}
	}
}
