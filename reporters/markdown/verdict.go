package markdown

import (
	"fmt"
	"strings"

	"omk-ci/evidence/plain"
	"omk-ci/evidence/record"
	"omk-ci/reporters/excerpt"
	"omk-ci/reporters/wording"
)

func (s summary) heading() string {
	return fmt.Sprintf("## %s %s: %s\n", icon(string(s.Verdict)), Prose(wording.Verdict(s.Record)), Code(wording.Name(s.Record)))
}

func (s summary) cause() string {
	cause := wording.FirstCause(s.Record)
	if cause == nil {
		return ""
	}
	place := wording.Join(", ", labelled("task", cause.Task), labelled("gate", cause.Gate))
	text := wording.Join(": ", place, Code(cause.Cause))
	if cause.Class != "" {
		text += " (" + Prose(string(cause.Class)) + ")"
	}
	return "**First cause:** " + text + "\n"
}

func labelled(label, value string) string {
	if value == "" {
		return ""
	}
	return label + " " + Code(wording.Short(value))
}

func (s summary) notices() string {
	var text strings.Builder
	text.WriteString(noticeList(wording.Notices(s.Record), s.items))
	if banners := wording.Banners(s.Record); len(banners) > 0 {
		fmt.Fprintf(&text, "- **modes:** %s\n", plain.List(banners, wording.ListLimit, Prose))
	}
	return text.String()
}

func noticeList(notices []wording.Notice, items int) string {
	var text strings.Builder
	for _, notice := range notices {
		fmt.Fprintf(&text, "- **%s:** %s\n", notice.Label, wording.Join(": ", Prose(notice.Text), plain.List(notice.Items, items, Code)))
	}
	return text.String()
}

// evidence shows what is behind the first cause.
func (s summary) evidence() string {
	cause := wording.FirstCause(s.Record)
	if cause == nil || s.logLines == 0 {
		return ""
	}
	var findings, log string
	if gate := wording.FailedGate(s.Record, cause); gate != nil {
		if lines := wording.Findings(*gate); len(lines) > 0 {
			findings = "The gate found:\n\n" + Block(strings.Join(lines[:min(len(lines), s.logLines)], "\n"))
		}
	}
	if lines := excerpt.Tail(s.files, cause.Log, s.logLines); len(lines) > 0 {
		log = "The end of " + Code(cause.Log) + ":\n\n" + Block(strings.Join(lines, "\n"))
	}
	return wording.Join("\n", findings, log)
}

func (s summary) overview() string {
	return fmt.Sprintf("**%s** · %s\n", wording.Tally(s.Record), wording.Join(" · ",
		wording.Elapsed(s.Record), labelled("run", s.Run.ID), labelled("base", wording.Commit(s.Run.Base))))
}

func (s summary) cost() string {
	usage := wording.Usage(s.Usage, s.Run.Prices)
	if usage == "" {
		return ""
	}
	return "**Cost:** " + wording.Join(", ", usage, labelled("model", s.Run.Model)) + "\n"
}

func (s summary) nextSteps() string {
	var steps []string
	if merge := wording.Merge(s.Record); merge != "" {
		steps = append(steps, "**Result:** branch "+Code(s.Branch)+". Take it with "+Code(merge)+".\n")
	} else if s.Branch != "" {
		steps = append(steps, "**Partial result:** what passed is on branch "+Code(s.Branch)+".\n")
	}
	if resume := wording.Resume(s.Record); resume != "" {
		steps = append(steps, "**Resume:** "+Code(resume)+"\n")
	}
	return strings.Join(steps, "\n")
}

func (s summary) replay() string {
	command := wording.Replay(s.Record)
	if command == "" {
		return ""
	}
	needs := "with no key, model or clone"
	if s.Run.Archive == record.ArchiveThin {
		needs = "in a clone, with no key or model"
	}
	return "**Replay** the run's archive " + needs + ":\n\n" + Block(command)
}
