package wording

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"
	"unicode"

	"omk-ci/evidence/plain"
)

// LineWidth is where one line of untrusted text is cut. It leaves room for a cause and its cure.
const LineWidth = 600

// Line makes untrusted text one harmless line of at most width columns.
func Line(raw string, width int) string {
	if len(raw) <= width && isSimple(raw) {
		return Disarm(raw)
	}
	// Columns alone do not bound the size: combining marks take none.
	if limit := 8 * width; len(raw) > limit {
		raw = raw[:limit] + "…"
	}
	return Disarm(plain.Line(raw, width))
}

// isSimple is true of nearly every id, label and path, and saves cleaning them.
func isSimple(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) &&
		!strings.Contains(text, "  ") && strings.TrimSpace(text) == text
}

// Disarm breaks up what a CI runner would obey in plain text: "::" that starts a line, and "##[" anywhere.
func Disarm(text string) string {
	text = strings.ReplaceAll(text, "##[", "## [")
	if !strings.Contains(text, "::") {
		return text
	}
	var safe strings.Builder
	for line := range strings.Lines(text) {
		if strings.HasPrefix(strings.TrimLeftFunc(line, invisible), "::") {
			line = strings.Replace(line, "::", ": :", 1)
		}
		safe.WriteString(line)
	}
	return safe.String()
}

func invisible(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) }

// Count puts a number before a noun with a regular plural.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return Number(int64(n)) + " " + noun + "s"
}

// Number groups digits by thousands.
func Number(n int64) string {
	if n < 1000 {
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("%s,%03d", Number(n/1000), n%1000)
}

// Duration is as exact as a reader cares about.
func Duration(d time.Duration) string {
	switch seconds := int(d.Round(time.Second).Seconds()); {
	case d < time.Second:
		return fmt.Sprintf("%dms", max(d, 0).Milliseconds())
	case seconds < 10:
		return fmt.Sprintf("%.1fs", d.Seconds())
	case seconds < 60:
		return fmt.Sprintf("%ds", seconds)
	case seconds < 3600:
		return fmt.Sprintf("%dm%02ds", seconds/60, seconds%60)
	default:
		return fmt.Sprintf("%dh%02dm", seconds/3600, seconds/60%60)
	}
}

// Seconds is Duration for a gate's time.
func Seconds(seconds float64) string { return Duration(time.Duration(seconds * float64(time.Second))) }

// Commit shortens a commit id.
func Commit(id string) string { return Line(id[:min(len(id), 12)], 12) }

// Join leaves out the empty parts.
func Join(separator string, parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, separator)
}

// Short is Line at the width of a name, a path or a label.
func Short(raw string) string { return Line(raw, 160) }

// Subject is the first line of a commit or the title of a pull request. Neither has code spans, so it
// loses what would mention a person, close an issue or skip the CI.
func Subject(raw string) string {
	text := strings.NewReplacer("#", "", "@", "").Replace(Line(raw, LineWidth))
	text = skipsCI().ReplaceAllString(text, "($1)")
	return Line(issueReference().ReplaceAllString(text, "$1$2 $3"), 72)
}

var skipsCI = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\[((?:skip|no)[ _-]\w+|\w+[ _-]skip)\]`) })

var issueReference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)(?:(gh)-|(/issues|/pull)/)(\d)`) })
