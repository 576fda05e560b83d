// Package excerpt reads bounded parts of the logs and patches in a run folder, as plain text.
//
// A file that is missing or unreadable gives no text: a report is worth having without it.
package excerpt

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"strings"

	"omk-ci/evidence/plain"
)

// bytesPerLine bounds what Tail reads.
const bytesPerLine = 200

// Excerpt is the start and the end of a file. Where nothing is left out, Head holds it all.
type Excerpt struct {
	Head, Tail string
	Omitted    int64 // bytes between the two
}

// Read returns at most head bytes from the start of the file and tail bytes from its end, cut at line breaks.
func Read(files fs.FS, name string, head, tail int64) Excerpt {
	file, err := open(files, name)
	if err != nil {
		return Excerpt{}
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return Excerpt{}
	}
	if info.Size() <= head+tail {
		return Excerpt{Head: plain.Text(string(take(file, info.Size())))}
	}
	start := take(file, head)
	var end []byte
	if skip(file, info.Size()-head-tail) == nil {
		end = take(file, tail)
	}
	if i := bytes.LastIndexByte(start, '\n'); i >= 0 {
		start = start[:i+1]
	}
	if _, rest, _ := bytes.Cut(end, []byte("\n")); len(bytes.TrimSpace(rest)) > 0 {
		end = rest
	}
	return Excerpt{Head: plain.Text(string(start)), Tail: plain.Text(string(end)), Omitted: info.Size() - int64(len(start)+len(end))}
}

// Tail returns the last lines of the file.
func Tail(files fs.FS, name string, lines int) []string {
	part := Read(files, name, 0, int64(lines)*bytesPerLine)
	text := strings.Trim(strings.TrimRight(part.Head+part.Tail, " \t\n"), "\n")
	if text == "" {
		return nil
	}
	all := strings.Split(text, "\n")
	return all[max(len(all)-lines, 0):]
}

func open(files fs.FS, name string) (fs.File, error) {
	if files == nil || name == "" {
		return nil, fs.ErrNotExist
	}
	return files.Open(name)
}

func take(file io.Reader, size int64) []byte {
	data := make([]byte, size)
	n, _ := io.ReadFull(file, data) // what could be read is still worth showing
	return data[:n]
}

func skip(file io.Reader, size int64) error {
	seeker, ok := file.(io.Seeker)
	if !ok {
		return errors.ErrUnsupported
	}
	_, err := seeker.Seek(size, io.SeekCurrent)
	return err
}
