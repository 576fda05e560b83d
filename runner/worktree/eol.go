package worktree

import (
	"bytes"
	"errors"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"
)

// Line ends are converted as git does for text=auto: never in a file with a NUL or a lone CR, nor in
// one that is committed with CRs. So a file that was only touched stays the same blob.

// checkedOut returns a blob as it goes on disk.
func (r *Repo) checkedOut(path string, blob object) (io.Reader, error) {
	if r.attributes.value(path, "eol") != "crlf" || r.attributes.value(path, "text") == "unset" {
		return blob.open(), nil
	}
	if ends, err := countLineEnds(blob.open()); err != nil || ends.nul+ends.cr > 0 {
		return blob.open(), err
	}
	return &replacing{from: blob.open(), old: "\n", with: "\r\n"}, nil
}

// checkedIn returns a file as it is stored, with its size. old is absent for a new file.
func (r *Repo) checkedIn(path string, file *io.SectionReader, old entry) (io.Reader, int64, error) {
	if err := r.requireUTF8(path, file); err != nil {
		return nil, 0, err
	}
	text, eol := r.attributes.value(path, "text"), r.attributes.value(path, "eol")
	if text != "set" && text != "auto" && (text == "unset" || eol != "lf" && eol != "crlf") {
		return file, file.Size(), nil
	}
	ends, err := countLineEnds(io.NewSectionReader(file, 0, file.Size()))
	if err != nil || ends.crlf == 0 || ends.nul > 0 || ends.cr != ends.crlf {
		return file, file.Size(), err
	}
	if old.exists() {
		blob, err := r.objects.get(old.id, "blob")
		if err != nil {
			return nil, 0, err
		}
		if before, err := countLineEnds(blob.open()); err != nil || before.cr > 0 {
			return file, file.Size(), err
		}
	}
	return &replacing{from: file, old: "\r"}, file.Size() - ends.cr, nil
}

// requireUTF8 is for a file that git converts on checkout. A slot holds it as git stores it, and so must a change.
func (r *Repo) requireUTF8(path string, file *io.SectionReader) error {
	if r.attributes.value(path, "working-tree-encoding") == "unspecified" {
		return nil
	}
	text := transform.NewReader(io.NewSectionReader(file, 0, file.Size()), encoding.UTF8Validator)
	ends, err := countLineEnds(text)
	if ends.nul > 0 || errors.Is(err, encoding.ErrInvalidUTF8) {
		return unstorablef("%q has a working-tree-encoding, so git stores it as UTF-8: write it as that", path)
	}
	return err
}

type lineEnds struct {
	nul, cr, crlf int64
	last          byte
}

func countLineEnds(content io.Reader) (ends lineEnds, err error) {
	err = copyAll(&ends, content)
	return ends, err
}

func (e *lineEnds) Write(data []byte) (int, error) {
	count := func(text string) int64 { return int64(bytes.Count(data, []byte(text))) }
	e.nul, e.cr, e.crlf = e.nul+count("\x00"), e.cr+count("\r"), e.crlf+count("\r\n")
	if e.last == '\r' && data[0] == '\n' {
		e.crlf++
	}
	e.last = data[len(data)-1]
	return len(data), nil
}

// replacing swaps one byte for a text as it reads.
type replacing struct {
	from      io.Reader
	old, with string
	pending   []byte
}

func (r *replacing) Read(data []byte) (int, error) {
	if len(r.pending) == 0 {
		size, err := r.from.Read(data)
		if size == 0 {
			return 0, err
		}
		r.pending = bytes.ReplaceAll(data[:size], []byte(r.old), []byte(r.with))
	}
	size := copy(data, r.pending)
	r.pending = r.pending[size:]
	return size, nil
}
