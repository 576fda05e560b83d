package github

import (
	"io/fs"
	"strings"

	"omk-ci/evidence/record"
	"omk-ci/reporters/markdown"
	"omk-ci/reporters/wording"
)

// BodyLimit is the size of a comment or a pull request's text. GitHub refuses 65,536 characters.
const BodyLimit = 60_000

// Body is the summary of a run with its footer. artifacts is the address of the uploaded files, or empty.
func (e Env) Body(r *record.Record, files fs.FS, artifacts string) string {
	var commits string
	if merge := e.Event.TrialMerge; e.Event.Head != "" && merge != "" && (merge == r.Commit || merge == r.Run.Origin()) {
		commits = "for " + markdown.Code(wording.Commit(e.Event.Head)) + ", on GitHub's trial merge " + markdown.Code(wording.Commit(merge))
	}
	footer := e.Footer(artifacts, commits)
	return markdown.Fit(r, files, BodyLimit-len(footer)) + footer
}

// Footer links the workflow run and its artifacts, where they are known, before any other Markdown parts.
func (e Env) Footer(artifacts string, more ...string) string {
	parts := wording.Join(" · ", append([]string{link("Workflow run", e.RunURL), link("Archive and reports", artifacts)}, more...)...)
	if parts == "" {
		return ""
	}
	return "\n---\n" + parts + "\n"
}

func link(label, address string) string {
	if address == "" {
		return ""
	}
	return "[" + label + "](<" + strings.NewReplacer("<", "%3C", ">", "%3E", `\`, "%5C").Replace(wording.Line(address, 2000)) + ">)"
}
