package testreport

import (
	"io"
	"path"
	"regexp"
	"strconv"
	"strings"

	"omk-ci/evidence/plain"
)

// cargoFold follows the text of cargo test, for stable Rust has no other format.
type cargoFold struct {
	report      Report
	dir, suite  string
	depth       int // 1 inside a binary's run; more where a test starts another harness
	announced   int
	tests       []*Case
	byName      map[string]*Case
	inOutput    bool // past the results, where captured output is shown
	explaining  *Case
	header      *regexp.Regexp
	start, test *regexp.Regexp
}

// Cargo reads both streams of cargo test, after a first line that names the folder it ran in.
func Cargo(r io.Reader) (Report, error) {
	fold := cargoFold{
		header: regexp.MustCompile(`^ +(?:Running (?:unittests )?(\S+) \(.*?([^/]+)-[0-9a-f]+\)|(Doc-tests \S+))$`),
		start:  regexp.MustCompile(`^running (\d+) tests?$`),
		test:   regexp.MustCompile(`test (\S+(?: - .*?)?) \.\.\. (\w*)`),
	}
	err := eachLine(r, func(line []byte) error {
		fold.add(plain.Text(string(line)))
		return nil
	})
	fold.end(false)
	return fold.report, err
}

func (f *cargoFold) add(line string) {
	header, start := f.header.FindStringSubmatch(line), f.start.FindStringSubmatch(line)
	switch {
	case f.dir == "":
		f.dir = line
	case header != nil:
		f.end(false)
		f.suite = strings.TrimSpace(header[2] + " " + header[1] + header[3])
	case start != nil:
		if f.depth++; f.depth == 1 {
			f.announced, _ = strconv.Atoi(start[1]) // too large a number matches no tally
			f.byName = map[string]*Case{}
		}
	case strings.HasPrefix(line, "test result: ") && f.depth > 1:
		f.depth--
	case strings.HasPrefix(line, "test result: "):
		f.end(true)
	case f.depth == 1:
		f.addInRun(line)
	}
}

func (f *cargoFold) addInRun(line string) {
	switch {
	case line == "failures:" || line == "successes:":
		f.inOutput, f.explaining = true, nil
	case !f.inOutput:
		for _, match := range f.test.FindAllStringSubmatch(line, -1) {
			f.addTest(match[1], match[2])
		}
	case strings.HasPrefix(line, "---- "):
		f.explaining = f.byName[strings.TrimSuffix(line[len("---- "):], " stdout ----")]
	case f.explaining != nil:
		f.explaining.explain(line + "\n")
	}
}

// addTest takes any other word for a pass: under --nocapture a test's output comes between its name
// and "ok", and a failure shows in cargo's exit code.
func (f *cargoFold) addTest(name, result string) {
	name = strings.TrimSuffix(name, " - should panic")
	c := &Case{Suite: f.suite, Name: name, Dir: f.dir, Status: Passed}
	if file, _, isDoc := strings.Cut(name, " - "); isDoc {
		c.Name, _, _ = strings.Cut(name, " (line ") // which moves with every edit above it
		c.File, c.Lasting = file, documented(file, c.Name)
	} else {
		c.Title = "fn " + name[strings.LastIndexByte(name, ':')+1:]
	}
	c.Parent = c.Name
	if module, _, found := strings.Cut(name, "::case_"); found { // rstest's
		c.Parent, c.Generated, c.Title = module, true, "fn "+module[strings.LastIndexByte(module, ':')+1:]
	}
	switch result {
	case "FAILED":
		c.Status = Failed
	case "ignored":
		c.Status = Skipped
	}
	f.tests, f.byName[name] = append(f.tests, c), c
}

// documented names the item of a documentation test, without the file and the modules that it lies in.
func documented(file, name string) string {
	item := name[strings.LastIndexAny(name, ": ")+1:]
	if module := strings.TrimSuffix(strings.TrimSuffix(file, ".rs"), "/mod"); item == path.Base(module) {
		return "a module"
	}
	return item
}

func (f *cargoFold) end(summedUp bool) {
	cut := f.depth > 0 && (!summedUp || len(f.tests) != f.announced)
	if cut && summedUp {
		f.report.Cut = append(f.report.Cut, f.suite)
	} else if cut {
		f.tests = append(f.tests, &Case{Suite: f.suite, Status: Failed, Message: "the test binary exited before the end of its tests"})
	}
	for _, c := range f.tests {
		if !cut || c.Status == Failed {
			f.report.Cases = append(f.report.Cases, *c)
		}
	}
	f.depth, f.tests, f.inOutput, f.explaining = 0, nil, false, nil
}
