package wording

import (
	"strings"

	"omk-ci/evidence/plain"
	"omk-ci/evidence/record"
)

// ListLimit is how many items of a list a text report names.
const ListLimit = 50

// Notice is something that a reader must know beside the verdict.
type Notice struct {
	Label string
	Text  string
	Items []string // task ids or paths, as the record has them
}

// String is the notice on one line.
func (n Notice) String() string {
	return Join(": ", n.Label, n.Text, plain.List(n.Items, ListLimit, Short))
}

// Notices lists what every report shows right under the verdict.
func Notices(r *record.Record) []Notice {
	var notices []Notice
	for _, note := range r.Notes {
		notices = append(notices, Notice{Label: "note", Text: Line(note, LineWidth)})
	}
	notices = append(notices, conditions(r.Run.Scripted, r.Run.Sandboxed)...)
	var ignored []string
	for _, task := range r.Tasks {
		if task.Ignored {
			ignored = append(ignored, task.ID)
		}
	}
	if len(ignored) > 0 {
		notices = append(notices, Notice{Label: "ignored tasks", Text: "left out of the verdict", Items: ignored})
	}
	if edited := r.EditedTests(); len(edited) > 0 {
		notices = append(notices, Notice{Label: "edited tests", Items: edited})
	}
	return notices
}

func conditions(scripted, sandboxed bool) (notices []Notice) {
	if scripted {
		notices = append(notices, Notice{Label: "scripted model", Text: "its replies came from a file"})
	}
	if !sandboxed {
		notices = append(notices, Notice{Label: "not sandboxed", Text: "workers and gates could reach whatever the user can"})
	}
	return notices
}

// Banner shows a mode by its emoji and label, and by its name where the label does not give that away.
func Banner(mode record.Mode) string {
	name := mode.Name
	if strings.Contains(strings.ToLower(mode.Label), strings.ToLower(name)) {
		name = ""
	} else if mode.Label != "" {
		name = "(" + name + ")"
	}
	return Short(Join(" ", mode.Emoji, mode.Label, name))
}

// Banners shows each mode once: the run's, then those of its tasks.
func Banners(r *record.Record) []string {
	var banners []string
	seen := map[string]bool{}
	add := func(modes []record.Mode) {
		for _, mode := range modes {
			if !seen[mode.Name] {
				seen[mode.Name] = true
				banners = append(banners, Banner(mode))
			}
		}
	}
	add(r.Run.Modes)
	for _, task := range r.Tasks {
		add(task.Modes)
	}
	return banners
}

// Modes is the banners of one task on one line.
func Modes(modes []record.Mode) string {
	banners := make([]string, len(modes))
	for i, mode := range modes {
		banners[i] = Banner(mode)
	}
	return strings.Join(banners, ", ")
}
