package console

import (
	"bytes"
	"io"
	"unicode/utf8"

	"omk-ci/evidence/plain"
	"omk-ci/reporters/wording"
)

// maxLine is where a line with no end is broken, so that memory stays flat.
const maxLine = 64 << 10

// SafeWriter passes on whole lines, with no terminal escape or workflow command left in them.
type SafeWriter struct {
	out     io.Writer
	pending []byte
}

// NewSafeWriter returns a writer to out. Close it to write a last line that has no line break.
func NewSafeWriter(out io.Writer) *SafeWriter { return &SafeWriter{out: out} }

func (w *SafeWriter) Write(data []byte) (int, error) {
	w.pending = append(w.pending, data...)
	end := bytes.LastIndexByte(w.pending, '\n') + 1
	if len(w.pending)-end > maxLine {
		end = len(w.pending) - 1
		for back := 1; back < utf8.UTFMax && !utf8.RuneStart(w.pending[end]); back++ {
			end--
		}
	}
	if err := w.flush(end); err != nil {
		return 0, err
	}
	return len(data), nil
}

// Close writes what is left. It does not close the underlying writer.
func (w *SafeWriter) Close() error { return w.flush(len(w.pending)) }

// flush always ends the line: two harmless halves could otherwise join into a command.
func (w *SafeWriter) flush(end int) error {
	if end == 0 {
		return nil
	}
	text := wording.Disarm(plain.Text(string(w.pending[:end])))
	if text == "" || text[len(text)-1] != '\n' {
		text += "\n"
	}
	w.pending = append(w.pending[:0], w.pending[end:]...)
	_, err := io.WriteString(w.out, text)
	return err
}
