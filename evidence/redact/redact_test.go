package redact

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"io"
	"net/url"
	"slices"
	"strings"
	"testing"
)

const secret = "sk-d>mmy/Key?~ 9\"é<x7"

func TestEveryFormIsMasked(t *testing.T) {
	quoted, _ := json.Marshal(secret)
	for name, form := range map[string]string{
		"plain":       secret,
		"base64":      base64.StdEncoding.EncodeToString([]byte(secret)),
		"base64 url":  base64.URLEncoding.EncodeToString([]byte(secret)),
		"hex":         hex.EncodeToString([]byte(secret)),
		"query":       url.QueryEscape(secret),
		"json":        string(quoted[1 : len(quoted)-1]),
		"python json": `sk-d>mmy/Key?~ 9\"\u00e9<x7`,
		"xml":         `sk-d&gt;mmy/Key?~ 9&quot;é&lt;x7`,
		"coloured":    secret[:1] + "\x1b[01;31m\x1b[K" + secret[1:9] + "\x1b[m" + secret[9:],
		"folded":      secret[:9] + "\r\n" + secret[9:],
	} {
		if got := New(secret).String("a " + form + " b"); got != "a "+Mask+" b" {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestWrappedBase64AtEveryOffset(t *testing.T) {
	for offset := range 60 {
		text := base64.StdEncoding.EncodeToString([]byte(strings.Repeat("x", offset) + secret + " and more"))
		wrapped := bytes.Join(slices.Collect(slices.Chunk([]byte(text), 76)), []byte("\n"))
		if holds, err := New(secret).Holds(bytes.NewReader(wrapped)); !holds || err != nil {
			t.Errorf("offset %d: holds %v, %v", offset, holds, err)
		}
	}
}

func TestString(t *testing.T) {
	const pem = "-----BEGIN KEY-----\nMIIEvQIBADANBg\nkqhkiG9w0BAQEF\n}\n-----END KEY-----\n"
	for name, c := range map[string]struct {
		secrets  []string
		in, want string
	}{
		"one line of many": {[]string{pem}, "2: kqhkiG9w0BAQEF\n", "2: " + Mask + "\n"},
		"common lines":     {[]string{pem}, "-----BEGIN KEY-----\n}", "-----BEGIN KEY-----\n}"},
		"tiny":             {[]string{"", "1", "true", " \n"}, "1 is true \n", "1 is true \n"},
		"overlapping":      {[]string{"abcdefgh", "efghijkl"}, "<abcdefghijkl>", "<" + Mask + ">"},
		"nested":           {[]string{"abcdef", "abcdefgh"}, "abcdefgh abcdefg", Mask + " " + Mask + "g"},
	} {
		if got := New(c.secrets...).String(c.in); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestJSONKeepsTheSyntax(t *testing.T) {
	got := New("12345678", "never-say").JSON([]byte(`{"n":12345678,"a":"\never-say","b":"\u006eever-say"}`))
	if want := `{"n":12345678,"a":"\never-say","b":"` + Mask + `"}`; string(got) != want {
		t.Errorf("got %s", got)
	}
}

func TestAnOrdinaryLineIsNotHeldBack(t *testing.T) {
	var out strings.Builder
	if _, err := io.WriteString(New(secret).Writer(&out), "tests\n"); err != nil || out.String() != "tests\n" {
		t.Errorf("got %q, %v", out.String(), err)
	}
}

func FuzzWriter(f *testing.F) {
	f.Add(secret, "before sk-d", "\x1b[1mafter", uint8(1))
	f.Add("aaaaaaa", "aaaa\n", "aaaaaaaaaa", uint8(3))
	f.Fuzz(func(t *testing.T, secret, before, after string, size uint8) {
		r, text := New(secret), before+secret+after
		var out strings.Builder
		w := r.Writer(&out)
		for chunk := range slices.Chunk([]byte(text), int(size)+1) {
			if _, err := w.Write(chunk); err != nil {
				t.Fatal(err)
			}
		}
		if err := w.Close(); err != nil || out.String() != r.String(text) {
			t.Fatalf("in chunks %q, whole %q: %v", out.String(), r.String(text), err)
		}
		for piece := range strings.SplitSeq(out.String(), Mask) {
			if len(strings.TrimSpace(secret)) >= minSecret && strings.Contains(piece, secret) {
				t.Fatalf("the secret is left in %q", out.String())
			}
		}
	})
}

func BenchmarkWriter(b *testing.B) {
	chunk := bytes.Repeat([]byte("--- PASS: TestSomething/with_a_case (0.73s) skipped 736b\n"), 600)
	w := New(secret, "ghp_0123456789abcdefghij").Writer(io.Discard)
	b.SetBytes(int64(len(chunk)))
	for b.Loop() {
		_, _ = w.Write(chunk)
	}
}

func TestASecretThatAShellTracesIsMasked(t *testing.T) {
	if got := New("left'right").String(`+ test 'left'\''right'`); got != "+ test '"+Mask+"'" {
		t.Errorf("got %q", got)
	}
}
