package excerpt

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"iter"
	"strconv"
	"strings"

	"omk-ci/evidence/plain"
)

// Patch is the start of each file of a git patch.
type Patch struct {
	Files     []FilePatch
	MoreFiles int // past the budget
}

// FilePatch is what happened to one file.
type FilePatch struct {
	Path           string
	Note           string // such as "new file" or "binary"
	Hunks          string
	Added, Removed int // lines, also those left out
	OmittedLines   int
}

// headerCost is charged for each file, so that the budget bounds their number too.
const headerCost = 200

// ReadPatch keeps at most perFile bytes of each file, so that a lock file cannot crowd out the code,
// and about total bytes in all.
func ReadPatch(files fs.FS, name string, perFile, total int) Patch {
	file, err := open(files, name)
	if err != nil {
		return Patch{}
	}
	defer file.Close()

	var patch Patch
	var current *fileReader
	finish := func() {
		if current != nil {
			patch.Files, total = append(patch.Files, current.result()), total-current.hunks.Len()-headerCost
			current = nil
		}
	}
	for line, cut := range lines(file) {
		if paths, ok := bytes.CutPrefix(line, []byte("diff --git ")); ok {
			if finish(); total <= 0 {
				patch.MoreFiles++
				continue
			}
			current = &fileReader{Path: patchPath(string(paths)), room: min(perFile, total)}
		} else if current != nil {
			current.add(line, cut)
		}
	}
	finish()
	return patch
}

// lines yields each line without its break. Of a very long line it yields the start, and true.
func lines(file io.Reader) iter.Seq2[[]byte, bool] {
	return func(yield func([]byte, bool) bool) {
		reader := bufio.NewReader(file)
		for {
			line, err := reader.ReadSlice('\n')
			if len(line) == 0 || !yield(bytes.TrimRight(line, "\r\n"), errors.Is(err, bufio.ErrBufferFull)) {
				return
			}
			for errors.Is(err, bufio.ErrBufferFull) {
				_, err = reader.ReadSlice('\n')
			}
		}
	}
}

// patchPath takes "a/PATH b/PATH". Without renames both halves are as long, whatever spaces they hold.
func patchPath(paths string) string {
	path := paths[:len(paths)/2]
	if unquoted, err := strconv.Unquote(path); err == nil {
		path = unquoted
	}
	return strings.TrimPrefix(path, "a/")
}

type fileReader struct {
	FilePatch
	hunks   bytes.Buffer
	inHunks bool
	room    int
}

func (f *fileReader) add(line []byte, cut bool) {
	if f.inHunks = f.inHunks || bytes.HasPrefix(line, []byte("@@ ")); !f.inHunks {
		f.addHeader(line)
		return
	}
	if bytes.HasPrefix(line, []byte("+")) {
		f.Added++
	} else if bytes.HasPrefix(line, []byte("-")) {
		f.Removed++
	}
	if f.OmittedLines > 0 || f.hunks.Len()+len(line) > f.room {
		f.OmittedLines++
		return
	}
	// A lone CR must not start a line, or added text could pose as context.
	f.hunks.Write(bytes.ReplaceAll(line, []byte("\r"), []byte("␍")))
	if cut {
		f.hunks.WriteString("…")
	}
	f.hunks.WriteByte('\n')
}

func (f *fileReader) addHeader(line []byte) {
	for _, header := range [...]struct{ prefix, note string }{
		{"new file mode 120000", "new link"}, {"new file", "new"}, {"deleted file", "deleted"},
		{"new mode", "mode changed"}, {"GIT binary patch", "binary"},
	} {
		if bytes.HasPrefix(line, []byte(header.prefix)) {
			f.Note = strings.TrimSpace(f.Note + " " + header.note)
			return
		}
	}
}

func (f *fileReader) result() FilePatch {
	f.Hunks = plain.Text(f.hunks.String())
	return f.FilePatch
}
