package textfile

import (
	"strings"
	"testing"
)

func TestDecode(t *testing.T) {
	for _, saved := range []string{"é\nb", "\ufeffé\r\nb", "é\rb", "\xff\xfe\xe9\x00\n\x00b\x00", "\xfe\xff\x00\xe9\x00\n\x00b"} {
		if text, err := Decode("f", []byte(saved)); string(text) != "é\nb" || err != nil {
			t.Errorf("Decode(%q) = %q, %v", saved, text, err)
		}
	}
	for _, saved := range []string{"a\n\xe9", "a\nb\x00"} {
		if _, err := Decode("f", []byte(saved)); err == nil || !strings.HasPrefix(err.Error(), "f:2: this is not UTF-8") {
			t.Errorf("Decode(%q): %v", saved, err)
		}
	}
}

func TestReadStopsAtTheLimit(t *testing.T) {
	if _, err := Read("/dev/zero"); err == nil || !strings.Contains(err.Error(), "limit of 8 MB") {
		t.Error(err)
	}
}
