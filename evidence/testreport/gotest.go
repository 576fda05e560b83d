package testreport

import (
	"cmp"
	"encoding/json"
	"io"
	"slices"
	"strings"
)

// The wrapper around a test binary prints these: the first before the binary starts, the second
// after it has ended, so the code under test can suppress neither.
const (
	goDirMark = "omk-ci:dir:"
	goCutMark = "omk-ci:cut"
)

type goEvent struct {
	Action, Package, Test, Output, ImportPath, FailedBuild string
}

// goPackage is one test binary. Its own Case stands for a failure outside any test.
type goPackage struct {
	Case
	tests   []*Case
	running map[string]*Case
	cut     bool
}

type goFold struct {
	report Report
	open   []*goPackage
	builds map[string]*Case // compiler output by import path
}

// GoTest folds the events of go test -json. Only actions decide, never the text of the output.
func GoTest(r io.Reader) (Report, error) {
	fold := goFold{builds: map[string]*Case{}}
	err := eachLine(r, func(line []byte) error {
		var event goEvent
		if err := json.Unmarshal(line, &event); err != nil {
			return err
		}
		fold.add(event)
		return nil
	})
	for len(fold.open) > 0 {
		fold.end(fold.open[0], goEvent{Action: "fail"})
	}
	return fold.report, err
}

func (f *goFold) add(event goEvent) {
	if event.Action == "build-output" {
		f.builds[event.ImportPath] = cmp.Or(f.builds[event.ImportPath], &Case{})
		f.builds[event.ImportPath].explain(event.Output)
	}
	if event.Package == "" {
		return
	}
	at := slices.IndexFunc(f.open, func(p *goPackage) bool { return p.Suite == event.Package })
	if at < 0 {
		at, f.open = len(f.open), append(f.open, &goPackage{Suite: event.Package, running: map[string]*Case{}})
	}
	switch pkg := f.open[at]; {
	case event.Action == "output":
		pkg.print(event)
	case event.Test != "":
		pkg.step(event)
	case goStatus(event.Action) != "":
		f.end(pkg, event)
	}
}

func goStatus(action string) Status {
	switch action {
	case "pass":
		return Passed
	case "fail":
		return Failed
	case "skip":
		return Skipped
	}
	return ""
}

func (p *goPackage) print(event goEvent) {
	if dir, found := strings.CutPrefix(event.Output, goDirMark); found && p.Dir == "" {
		p.Dir = strings.TrimSpace(dir)
		return
	}
	p.cut = p.cut || strings.Contains(event.Output, goCutMark)
	if text := strings.TrimSpace(event.Output); !strings.HasPrefix(text, "=== ") && !strings.HasPrefix(text, "--- ") {
		cmp.Or(p.running[event.Test], &p.Case).explain(event.Output)
	}
}

func (p *goPackage) step(event goEvent) {
	test, status := p.running[event.Test], goStatus(event.Action)
	switch {
	case event.Action == "run":
		parent, _, generated := strings.Cut(event.Test, "/")
		test = &Case{Suite: p.Suite, Name: event.Test, Parent: parent, Title: parent, Generated: generated, Dir: p.Dir}
		p.tests, p.running[event.Test] = append(p.tests, test), test
	case test != nil && status != "":
		test.Status = status
		if status != Failed {
			test.Message = ""
		}
		delete(p.running, event.Test)
	}
}

func (f *goFold) end(pkg *goPackage, event goEvent) {
	f.open = slices.DeleteFunc(f.open, func(p *goPackage) bool { return p == pkg })
	if pkg.cut {
		f.report.Cut = append(f.report.Cut, pkg.Suite)
	}
	explained := false
	for _, test := range pkg.tests {
		if test.Status == "" {
			test.Status, test.Message = Failed, unfinished+"\n"+test.Message
		}
		explained = explained || test.Status == Failed
		// Whatever a cut binary seemed to pass, the testing package did not say so.
		if !pkg.cut || test.Status == Failed {
			f.report.Cases = append(f.report.Cases, *test)
		}
	}
	if event.Action == "fail" && !explained {
		pkg.Status, pkg.Message = Failed, cmp.Or(f.builds[event.FailedBuild], &pkg.Case).Message
		f.report.Cases = append(f.report.Cases, pkg.Case)
	}
}
