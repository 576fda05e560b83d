package html

import (
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"time"

	"omk-ci/evidence/record"
	"omk-ci/reporters/excerpt"
	"omk-ci/reporters/wording"
)

const (
	causeLines = 24
	longPlan   = 12 // tasks, from which on the page has links to its parts
)

var runLayout = layoutOf("run")

// Write renders the page. It reads each log only as it writes it, so memory stays flat.
func Write(w io.Writer, r *record.Record, files fs.FS) error {
	layout, err := runLayout()
	if err != nil {
		return err
	}
	return layout.render(w, wording.Verdict(r)+" · "+wording.Name(r)+" · omk-ci", newRunPage(r, files))
}

// runPage is what assets/run.html shows.
type runPage struct {
	badge
	Verdict, Name, Tally, Goal string
	About                      []fact
	Cause                      *cause
	Notices                    []wording.Notice
	Banners                    []string
	Figures, Commands          []fact
	Timeline                   *timeline
	Graph                      *drawing
	Sections                   []section
	Costs                      []cost
	Priced, Long               bool
}

type cause struct {
	Text, Class, Task, Gate, Anchor string
	Findings                        []string
	Log, Tail                       string
}

func newRunPage(r *record.Record, files fs.FS) runPage {
	anchors := anchorsOf(r)
	return runPage{
		badge: badgeOf(string(r.Verdict)), Verdict: wording.Verdict(r), Name: wording.Name(r), Tally: wording.Tally(r),
		Goal: r.Run.Goal, About: about(r), Cause: firstCause(r, files, anchors),
		Notices: wording.Notices(r), Banners: wording.Banners(r), Figures: figures(r), Commands: commands(r),
		Timeline: newTimeline(r, anchors), Graph: newDrawing(r, anchors), Sections: sections(r, files, anchors),
		Costs: costs(r, anchors), Priced: r.Run.Prices != nil, Long: len(r.Tasks) >= longPlan,
	}
}

// anchorsOf names each task's place on the page by position, so that no id from a spec ends up in a link.
func anchorsOf(r *record.Record) map[string]string {
	anchors := map[string]string{}
	for i, task := range slices.Concat(r.Tasks, r.Helpers) {
		anchors[task.ID] = fmt.Sprintf("task-%d", i+1)
	}
	return anchors
}

func given(facts ...fact) []fact {
	return slices.DeleteFunc(facts, func(f fact) bool { return f.Value == "" })
}

func about(r *record.Record) []fact {
	return given(
		fact{Label: "run", Value: wording.Short(r.Run.ID)},
		fact{Label: "base", Value: wording.Commit(r.Run.Base)},
		fact{Label: "result", Value: wording.Commit(r.Commit)},
		fact{Label: "model", Value: wording.Short(r.Run.Model)},
		fact{Label: "started", Value: r.Started.UTC().Format(time.DateTime) + " UTC"},
		fact{Label: "omk-ci", Value: wording.Short(r.Run.Version)},
	)
}

func firstCause(r *record.Record, files fs.FS, anchors map[string]string) *cause {
	failure := wording.FirstCause(r)
	if failure == nil {
		return nil
	}
	first := &cause{
		Text: wording.Line(failure.Cause, wording.LineWidth), Class: wording.Short(string(failure.Class)),
		Task: wording.Short(failure.Task), Gate: wording.Short(failure.Gate), Anchor: anchors[failure.Task],
		Log: wording.Short(failure.Log), Tail: strings.Join(excerpt.Tail(files, failure.Log, causeLines), "\n"),
	}
	if gate := wording.FailedGate(r, failure); gate != nil {
		first.Findings = wording.Findings(*gate)
	}
	return first
}

func figures(r *record.Record) []fact {
	var attempts, started, gates, passed int
	countGates := func(results []record.GateResult) {
		for _, gate := range results {
			if gates++; gate.Passed {
				passed++
			}
		}
	}
	for _, task := range r.Tasks {
		attempts, started = attempts+len(task.Attempts), started+min(len(task.Attempts), 1)
		if !task.Ignored {
			countGates(wording.Gates(task))
		}
	}
	if check := r.FinalCheck(); check != nil {
		countGates(check.Gates)
	}
	facts := []fact{{Label: "Time", Value: wording.Elapsed(r)}}
	if gates > 0 {
		facts = append(facts, fact{"Gates passed", wording.Number(int64(passed)), "of " + wording.Number(int64(gates))})
	}
	if attempts > 0 {
		facts[0].Note = "with " + wording.Count(r.Run.Jobs, "job")
		facts = append(facts, fact{"Attempts", wording.Number(int64(attempts)), "at " + wording.Count(started, "task")})
	}
	if r.Usage.Total() > 0 {
		cached := fmt.Sprintf("%d%% of input cached", 100*r.Usage.Cached/max(r.Usage.Input, 1))
		facts = append(facts, fact{"Tokens", wording.Number(r.Usage.Total()), cached},
			fact{Label: "Cost", Value: wording.Cost(r.Usage, r.Run.Prices)})
	}
	return given(facts...)
}

func commands(r *record.Record) []fact {
	partial := fact{Label: "What passed"}
	if r.Verdict != record.VerdictPass {
		partial.Value = wording.Short(r.Branch)
	}
	return given(fact{Label: "Merge", Value: wording.Merge(r)}, fact{Label: "Resume", Value: wording.Resume(r)},
		partial, fact{Label: "Replay", Value: wording.Replay(r)})
}
