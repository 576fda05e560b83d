package redact

import "io"

const (
	escape = 0x1b
	// maxGap bounds the line breaks and colour codes between two bytes of a secret, and so what is held back.
	maxGap = 64
	// breakAfter is how much of a secret must match before a line break is looked past. With less,
	// the ends of ordinary lines would be held back from a live log.
	breakAfter = 4
)

type writer struct {
	redactor *Redactor
	out      io.Writer
	held     []byte // undecided input
	masked   int    // how much of the input to come belongs to a secret that is already masked
	clean    []byte // reused for output
	found    bool
}

func (w *writer) Write(p []byte) (int, error) {
	data := p
	if len(w.held) > 0 {
		w.held = append(w.held, p...)
		data = w.held
	}
	undecided, err := w.scan(data, false)
	w.held = append(w.held[:0], undecided...)
	if err != nil {
		return 0, err
	}
	return len(p), nil
}

func (w *writer) Close() error {
	_, err := w.scan(w.held, true)
	w.held = nil
	return err
}

// scan writes out what it can decide, and returns the rest. Secrets that overlap share one mask.
func (w *writer) scan(data []byte, last bool) (undecided []byte, err error) {
	clean, done, at := w.clean[:0], w.masked, 0
	for ; ; at++ {
		if at = w.redactor.nextStart(data, at); at == len(data) {
			break
		}
		length, open := w.redactor.longest(data[at:])
		if open && !last {
			break
		}
		if length == 0 {
			continue
		}
		if at >= done {
			clean = append(append(clean, data[done:at]...), Mask...)
		}
		done, w.found = max(done, at+length), true
	}
	w.masked = max(done-at, 0)
	output := data[min(done, at):at]
	if len(clean) > 0 {
		w.clean = append(clean, output...)
		output = w.clean
	}
	if len(output) > 0 {
		_, err = w.out.Write(output)
	}
	return data[at:], err
}

func pair(first, second byte) uint16 { return uint16(first) | uint16(second)<<8 }

// nextStart skips to where a secret may begin. Nearly all time is spent here.
func (r *Redactor) nextStart(data []byte, from int) int {
	if r == nil || len(r.secrets) == 0 {
		return len(data)
	}
	starts := &r.starts
	for ; from+1 < len(data); from++ {
		if starts[pair(data[from], data[from+1])] {
			break
		}
	}
	return from
}

// longest measures the longest secret that data starts with. It is open if more data could change that.
func (r *Redactor) longest(data []byte) (length int, open bool) {
	for _, form := range r.forms[data[0]] {
		n, cut := match(form, data)
		length, open = max(length, n), open || cut
	}
	return length, open
}

// match measures the form at the start of data; cut says that data ended while it still matched.
func match(form string, data []byte) (length int, cut bool) {
	matched, gap, inEscape := 0, 0, false
	for i, c := range data {
		switch {
		case inEscape:
			inEscape = c < '@' || c == '['
		case c == form[matched]:
			if matched, gap = matched+1, 0; matched == len(form) {
				return i + 1, false
			}
			continue
		case c == escape:
			inEscape = true
		case c != '\n' && c != '\r' || matched < breakAfter:
			return 0, false
		}
		if gap++; gap > maxGap {
			return 0, false
		}
	}
	return 0, true
}
