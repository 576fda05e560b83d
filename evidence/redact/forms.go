package redact

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	minSecret = 6
	minPiece  = 8 // a shorter piece of a secret would turn up by chance
)

// TooShort reports a secret that would match ordinary text everywhere, and so is left alone.
func TooShort(secret string) bool { return len(strings.TrimSpace(secret)) < minSecret }

// formsOf lists the texts that give a secret away.
func formsOf(secret string) []string {
	if TooShort(secret) {
		return nil
	}
	secret = strings.TrimSpace(secret)
	forms := append(escaped(secret), secret)
	for _, form := range encoded(secret) {
		forms = append(forms, form)
		// A line break among the first bytes is not looked past, so the rest counts by itself.
		if rest := form[breakAfter-1:]; len(rest) >= minPiece {
			forms = append(forms, rest)
		}
	}
	for line := range strings.Lines(secret) {
		// PEM's first and last lines are the same for everybody.
		if line = strings.TrimSpace(line); len(line) >= minPiece && !strings.HasPrefix(line, "-----") {
			forms = append(forms, line)
		}
	}
	return forms
}

// escaped gives the secret as it stands in a URL, in a shell's quotes, and in the XML and JSON of the common encoders.
func escaped(secret string) []string {
	query := url.QueryEscape(secret)
	percent := strings.ReplaceAll(query, "+", "%20")
	forms := []string{query, percent, strings.ReplaceAll(percent, "%2F", "/"), url.PathEscape(secret)}
	forms = append(forms, strings.ReplaceAll(secret, "'", `'\''`), strings.ReplaceAll(secret, "'", `'"'"'`))
	for _, double := range []string{`"`, "&quot;", "&#34;"} {
		for _, single := range []string{"'", "&apos;", "&#39;", "&#x27;"} {
			forms = append(forms, strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, double, "'", single).Replace(secret))
		}
	}
	for _, html := range []bool{false, true} {
		var quoted strings.Builder
		encoder := json.NewEncoder(&quoted)
		encoder.SetEscapeHTML(html)
		_ = encoder.Encode(secret) // a string always encodes
		text := quoted.String()[1 : quoted.Len()-len("\"\n")]
		forms = append(forms, text, strings.ReplaceAll(text, "/", `\/`), asciiOnly(text))
	}
	return forms
}

func asciiOnly(text string) string {
	var ascii strings.Builder
	for _, unit := range utf16.Encode([]rune(text)) {
		if unit < utf8.RuneSelf {
			ascii.WriteByte(byte(unit))
		} else {
			fmt.Fprintf(&ascii, `\u%04x`, unit)
		}
	}
	return ascii.String()
}

// encoded gives the secret in hex and base64. Inside longer data it can start at three offsets of a
// base64 group, and only the characters that owe nothing to its neighbours are known.
func encoded(secret string) []string {
	digits := hex.EncodeToString([]byte(secret))
	forms := []string{digits, strings.ToUpper(digits)}
	for _, encoding := range []*base64.Encoding{base64.StdEncoding, base64.URLEncoding} {
		for offset := range 3 {
			data := slices.Concat(make([]byte, offset), []byte(secret))
			text := encoding.EncodeToString(data)
			first, end := (offset*8+5)/6, len(data)*8/6
			forms = append(forms, text[first:end], text[first:])
		}
	}
	return forms
}
