package testreport

import (
	"bufio"
	"strings"
	"testing"
)

func TestLongTextIsNotHeld(t *testing.T) {
	for name, text := range map[string]string{
		"entities":   strings.Repeat("&amp;é'>", 200_000),
		"characters": strings.Repeat("語", 400_000),
		"CDATA":      "<![CDATA[" + strings.Repeat("<a b='&>]x> and more of it", 50_000) + "]]>",
	} {
		xml := `<testsuite><testcase name="a>'"><system-out>` + text + `</system-out></testcase><testcase name="b"><failure>why</failure></testcase></testsuite>`
		clipper, kept := textClipper{Reader: bufio.NewReader(strings.NewReader(xml))}, 0
		for _, err := clipper.ReadByte(); err == nil; _, err = clipper.ReadByte() {
			kept++
		}
		report, err := JUnit(strings.NewReader(xml))
		if counts := report.Counts(); err != nil || kept > 2*maxText || counts.Passed != 1 || counts.Failed != 1 {
			t.Errorf("%s: %+v from %d bytes, %v", name, counts, kept, err)
		}
	}
}
