package html

import (
	"html/template"
	"io/fs"
	"slices"
	"strings"

	"omk-ci/evidence/record"
	"omk-ci/reporters/excerpt"
	"omk-ci/reporters/wording"
)

// The excerpts of a page share one budget, so that a run of 1,000 noisy tasks still opens at once.
const (
	pageBudget = 8 << 20
	minExcerpt = 512
	maxExcerpt = 48 << 10
	// keyFactor is how much more is shown of what explains a failure, and of the whole change.
	keyFactor = 4
)

// folder is the run folder, with the bytes that the page has for each of its files.
type folder struct {
	files fs.FS
	share int
}

func folderOf(r *record.Record, files fs.FS) folder {
	count := 1
	for _, task := range slices.Concat(r.Tasks, r.Helpers) {
		for _, attempt := range task.Attempts {
			count += len(attempt.Gates) + 3 // with its patch, transcript and prompt
		}
	}
	for _, check := range r.Checks {
		count += len(check.Gates) + 1
	}
	return folder{files, min(max(pageBudget/count, minExcerpt), maxExcerpt)}
}

func (f folder) source(path string, key bool) source {
	if key {
		return source{path, f.files, f.share * keyFactor}
	}
	return source{path, f.files, f.share}
}

func (f folder) clip(text string) string {
	if text = strings.TrimSpace(text); len(text) > f.share {
		return text[:f.share] + "…"
	}
	return text
}

// source is a file that is read only when the template reaches it.
type source struct {
	Path  string
	files fs.FS
	limit int
}

// Text returns the log's start and, where failures show, more of its end. It is empty for an empty log.
func (s source) Text() template.HTML {
	part := excerpt.Read(s.files, s.Path, int64(s.limit/4), int64(s.limit-s.limit/4))
	if part.Omitted == 0 {
		return escape(strings.TrimRight(part.Head, " \t\n"))
	}
	return escape(part.Head) + s.gap(int(part.Omitted), "byte") + escape(part.Tail)
}

func (s source) gap(count int, unit string) template.HTML {
	return wrap("gap", wording.Count(count, unit)+" left out; see "+wording.Short(s.Path)+" in the run folder or archive")
}

type diff struct {
	Files []diffFile
	Gap   template.HTML
}

type diffFile struct {
	excerpt.FilePatch
	Lines template.HTML
}

// Diff returns nil for an empty patch.
func (s source) Diff() *diff {
	patch := excerpt.ReadPatch(s.files, s.Path, s.limit/2, s.limit)
	if len(patch.Files) == 0 {
		return nil
	}
	d := &diff{}
	for _, file := range patch.Files {
		lines := colourDiff(file.Hunks)
		if file.OmittedLines > 0 {
			lines += s.gap(file.OmittedLines, "line")
		}
		d.Files = append(d.Files, diffFile{file, lines})
	}
	if patch.MoreFiles > 0 {
		d.Gap = s.gap(patch.MoreFiles, "file")
	}
	return d
}

// colourDiff wraps each stretch of like lines once, which keeps the page small.
func colourDiff(hunks string) template.HTML {
	var out strings.Builder
	var class string
	start, end := 0, 0
	flush := func() {
		if end > start {
			out.WriteString(string(wrap(class, hunks[start:end])))
		}
		start = end
	}
	for line := range strings.Lines(hunks) {
		if next := diffClass(line[0]); next != class {
			flush()
			class = next
		}
		end += len(line)
	}
	flush()
	return template.HTML(out.String())
}

func diffClass(first byte) string {
	switch first {
	case '+':
		return "add"
	case '-':
		return "del"
	case '@':
		return "hunk"
	default:
		return "same"
	}
}

func wrap(class, text string) template.HTML {
	return template.HTML(`<span class="`+class+`">`) + escape(text) + "</span>"
}
