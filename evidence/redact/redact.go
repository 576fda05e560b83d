// Package redact removes secrets from text and streams.
//
// It finds a secret as it is, line by line, and in the encodings that programs print it in, also
// where a line break or a colour code interrupts it. It guards against accidents: a program that
// sets out to disguise a secret can.
package redact

import (
	"bytes"
	"encoding/json"
	"io"
	"slices"
	"strings"
)

// Mask stands where a secret was.
const Mask = "[REDACTED]"

// Redactor is safe for concurrent use. A nil one knows no secret.
type Redactor struct {
	secrets []string
	forms   [256][]string // by first byte
	starts  [1 << 16]bool // the pairs of bytes that a form can start with
}

// New returns a redactor of the secrets.
func New(secrets ...string) *Redactor {
	r := &Redactor{secrets: secrets}
	for _, secret := range secrets {
		for _, form := range formsOf(secret) {
			if first := form[0]; !slices.Contains(r.forms[first], form) {
				r.forms[first] = append(r.forms[first], form)
				r.starts[pair(first, form[1])] = true
				r.starts[pair(first, escape)] = true
			}
		}
	}
	return r
}

// With returns a redactor of r's secrets and these.
func (r *Redactor) With(secrets ...string) *Redactor {
	if r == nil {
		return New(secrets...)
	}
	return New(slices.Concat(r.secrets, secrets)...)
}

// String returns s with its secrets masked.
func (r *Redactor) String(s string) string {
	var clean strings.Builder
	w := writer{redactor: r, out: &clean}
	_, _ = w.scan([]byte(s), true) // a Builder cannot fail
	return clean.String()
}

// JSON masks secrets inside the strings of a JSON text. Unlike String, it cannot break the syntax.
func (r *Redactor) JSON(text []byte) []byte {
	clean := make([]byte, 0, len(text))
	for {
		start := bytes.IndexByte(text, '"')
		if start < 0 {
			return append(clean, text...)
		}
		end := endOfString(text, start)
		clean = append(append(clean, text[:start]...), r.literal(text[start:end])...)
		text = text[end:]
	}
}

func endOfString(text []byte, start int) int {
	for i := start + 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return len(text)
}

func (r *Redactor) literal(quoted []byte) []byte {
	var value string
	if json.Unmarshal(quoted, &value) != nil {
		return []byte(r.String(string(quoted)))
	}
	if clean := r.String(value); clean != value {
		quoted, _ = json.Marshal(clean) // a string always encodes
	}
	return quoted
}

// Writer masks what passes through it, whatever the borders between writes. It holds back the end
// of a write that may be the start of a secret. Close writes that out, and leaves w open.
func (r *Redactor) Writer(w io.Writer) io.WriteCloser { return &writer{redactor: r, out: w} }

// Holds reports whether there is a secret in the stream.
func (r *Redactor) Holds(stream io.Reader) (bool, error) {
	w := &writer{redactor: r, out: io.Discard}
	if _, err := io.Copy(w, stream); err != nil {
		return false, err
	}
	err := w.Close()
	return w.found, err
}
