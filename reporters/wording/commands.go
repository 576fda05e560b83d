package wording

import (
	"path"
	"strings"
	"unicode"

	"omk-ci/evidence/record"
)

// Replay is the command that proves the run again from a downloaded archive. It is empty where there is none.
func Replay(r *record.Record) string { return ReplayFrom(r, path.Base(record.ArchiveFile)) }

// ReplayFrom is Replay for an archive at a known path.
func ReplayFrom(r *record.Record, archive string) string {
	if !r.Ended() || r.Run.Archive == record.ArchiveNone {
		return ""
	}
	return "omk-ci replay " + shellWord(archive) + " --digest " + shellWord(r.Digest)
}

// Resume is the command that goes on with a stopped run, or empty.
func Resume(r *record.Record) string {
	stopped := r.Verdict == record.VerdictCancelled || r.Verdict == record.VerdictInterrupted
	// After an error, only work that passed makes going on better than starting again.
	if r.Run.Verify || !stopped && (r.Verdict != record.VerdictError || len(r.Merges) == 0) {
		return ""
	}
	return "omk-ci run --resume " + shellWord(r.Run.ID)
}

// Merge is the command that takes a passing result, or empty.
func Merge(r *record.Record) string {
	if r.Verdict != record.VerdictPass || r.Branch == "" {
		return ""
	}
	return "git merge " + shellWord(r.Branch)
}

// shellWord quotes what a reader will paste into a shell: a record can come from a stranger's archive.
func shellWord(raw string) string {
	word := Line(raw, LineWidth)
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_./+", r)
	}
	if !strings.ContainsFunc(word, special) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
