package fence

import (
	"strings"
	"testing"
)

func TestReplace(t *testing.T) {
	for text, want := range map[string]string{
		"a\n```go\nb\n```\nc":               "a\n_c",
		"a\r\n~~~\r\nb\r\n~~~~\r\nc":        "a\r\n_c",
		"````\n```\nb\n```\n````\nc":        "_c",
		"```yaml\n    ```\n    ```\n```\nc": "_c",
		"- a\n    ```\n    b\n    ```\nc":   "- a\n_c",
		"```\nnever closed\n~~~":            "```\nnever closed\n~~~",
		"```inline```\nb\n":                 "```inline```\nb\n",
	} {
		if got := Replace(text, "_"); got != want {
			t.Errorf("Replace(%q) = %q, want %q", text, got, want)
		}
	}
}

func FuzzNothingEscapesWrap(f *testing.F) {
	for _, seed := range []string{"", "```", "a\n````\nb\n```", "~~~\n`"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		wrapped := Wrap("text", text)
		blocks := Blocks(wrapped)
		if len(blocks) != 1 || blocks[0].End != len(wrapped) || blocks[0].Body != strings.TrimRight(text, "\n")+"\n" {
			t.Fatalf("Blocks(%q) = %+v", wrapped, blocks)
		}
	})
}
