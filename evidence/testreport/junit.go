package testreport

import (
	"bufio"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

const maxDepth = 200

// JUnit reads JUnit XML. Every testcase element counts once, at any depth.
func JUnit(r io.Reader) (Report, error) {
	decoder, err := newXMLDecoder(r)
	if err != nil {
		return Report{}, err
	}
	var fold junitFold
	for {
		token, err := decoder.Token()
		switch {
		case errors.Is(err, io.EOF) && fold.rooted:
			return fold.report, nil
		case errors.Is(err, io.EOF):
			return Report{}, errors.New("it holds no testsuite element")
		case err != nil:
			return Report{}, err
		}
		if err := fold.add(token); err != nil {
			return Report{}, err
		}
	}
}

// newXMLDecoder starts at the first "<", for a redirected report often follows a banner of npm's.
func newXMLDecoder(r io.Reader) (*xml.Decoder, error) {
	text := bufio.NewReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	for blank := true; ; {
		next, err := text.Peek(1)
		switch {
		case errors.Is(err, io.EOF) && blank:
			return nil, ErrEmpty
		case errors.Is(err, io.EOF):
			return nil, errors.New("it is not XML")
		case err != nil:
			return nil, err
		case next[0] == '<':
			return decodeDeclared(text)
		}
		blank = blank && next[0] <= ' '
		if _, err := text.Discard(1); err != nil {
			return nil, err
		}
	}
}

// decodeDeclared decodes before encoding/xml does, so that the colour codes and stray bytes that
// runners copy from a test's output do not void the whole report.
func decodeDeclared(text *bufio.Reader) (*xml.Decoder, error) {
	var decoded io.Reader = text
	head, _ := text.Peek(200) // a shorter file is read whole, and a read error comes again
	declaration, _, _ := strings.Cut(string(head), "?>")
	if _, rest, found := strings.Cut(declaration, "encoding"); found && strings.HasPrefix(declaration, "<?xml") {
		name, _, _ := strings.Cut(strings.TrimLeft(strings.ReplaceAll(rest, "'", `"`), ` ="`), `"`)
		encoding, err := htmlindex.Get(name)
		if err != nil {
			return nil, fmt.Errorf("its encoding %q is unknown: write it as UTF-8", name)
		}
		// A declaration that could be read as ASCII is no longer UTF-16.
		if !strings.HasPrefix(strings.ToLower(name), "utf-") {
			decoded = encoding.NewDecoder().Reader(text)
		}
	}
	decoder := xml.NewDecoder(&textClipper{Reader: bufio.NewReader(transform.NewReader(decoded, runes.Map(legalInXML)))})
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	return decoder, nil
}

func legalInXML(r rune) rune {
	if r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xFFFE || r == 0xFFFF {
		return '\uFFFD'
	}
	return r
}

// junitElement is an open element, with what it inherits from those around it.
type junitElement struct {
	name, suite, file string
	owner             int // index of the case that holds it, or -1
}

type junitFold struct {
	report Report
	open   []junitElement
	rooted bool
}

func (f *junitFold) add(token xml.Token) error {
	switch token := token.(type) {
	case xml.StartElement:
		if len(f.open) == maxDepth {
			return fmt.Errorf("its elements nest more than %d deep", maxDepth)
		}
		f.start(token)
	case xml.EndElement:
		f.open = f.open[:len(f.open)-1]
	case xml.CharData:
		if top := f.top(); top.owner >= 0 && (top.name == "failure" || top.name == "error") {
			f.report.Cases[top.owner].explain(string(token))
		}
	}
	return nil
}

func (f *junitFold) top() junitElement {
	if len(f.open) == 0 {
		return junitElement{owner: -1}
	}
	return f.open[len(f.open)-1]
}

func (f *junitFold) start(start xml.StartElement) {
	parent := f.top()
	element := parent
	element.name = start.Name.Local
	switch element.name {
	case "testsuites":
		f.rooted = true
	case "testsuite":
		f.rooted = true
		element.suite, element.file = attribute(start, "name"), cmp.Or(attribute(start, "file"), parent.file)
	case "testcase":
		element.owner = len(f.report.Cases)
		f.report.Cases = append(f.report.Cases, junitCase(start, parent))
	case "skipped":
		if parent.name == "testcase" && f.report.Cases[parent.owner].Status == Passed {
			f.report.Cases[parent.owner].Status = Skipped
		}
	case "failure", "error":
		if parent.name == "testsuite" { // a hook or an import failed outside any case
			element.owner = len(f.report.Cases)
			f.report.Cases = append(f.report.Cases, Case{Suite: parent.suite, File: parent.file})
		} else if parent.name != "testcase" {
			break
		}
		failed := &f.report.Cases[element.owner]
		failed.Status = Failed
		failed.explain(attribute(start, "message") + "\n")
	}
	f.open = append(f.open, element)
}

func junitCase(start xml.StartElement, around junitElement) Case {
	c := Case{
		Suite: cmp.Or(attribute(start, "classname"), around.suite), Name: attribute(start, "name"),
		File: cmp.Or(attribute(start, "file"), around.file), Status: Passed,
	}
	c.Line, _ = strconv.Atoi(attribute(start, "line")) // 0 is "unknown"
	c.Parent, c.Generated = cutParameters(c.Name)
	c.Title = strings.TrimSuffix(c.Parent, "()")
	if slices.Contains([]string{"disabled", "notrun", "skipped"}, attribute(start, "status")) {
		c.Status = Skipped
	}
	return c
}

func attribute(start xml.StartElement, name string) string {
	for _, attr := range start.Attr {
		if attr.Name.Local == name {
			return attr.Value
		}
	}
	return ""
}
