// Package textfile reads the files that people write by hand, however their editor saved them.
package textfile

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize is the most bytes that such a file may hold.
const MaxSize = 8 << 20

// Read returns a file's bytes as they are. It reads no further than the limit, so a pipe that never ends is refused too.
func Read(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, MaxSize+1))
	if err != nil {
		return nil, err
	}
	return data, checkSize(path, data)
}

// Decode turns UTF-8, or UTF-16 with a byte order mark, into UTF-8 with no such mark and with LF line ends.
// The name is for messages.
func Decode(name string, data []byte) ([]byte, error) {
	if err := checkSize(name, data); err != nil {
		return nil, err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	number := 0
	for line := range bytes.Lines(text) {
		if number++; !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return nil, fmt.Errorf("%s:%d: this is not UTF-8 text\n  fix: save the file as UTF-8", name, number)
		}
	}
	return text, nil
}

func checkSize(name string, data []byte) error {
	if len(data) > MaxSize {
		return fmt.Errorf("%s is larger than the limit of %d MB\n  fix: split it into smaller files", name, MaxSize>>20)
	}
	return nil
}
