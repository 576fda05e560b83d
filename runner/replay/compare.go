package replay

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"omk-ci/evidence"
	"omk-ci/evidence/plain"
	"omk-ci/evidence/record"
	"omk-ci/evidence/redact"
	"omk-ci/runner/judge"
	"omk-ci/runner/workspace"
)

// compare adds what differs to the proof. It fails where this machine lacks what a gate needs.
func (r *replay) compare(trial retrial, ruling judge.Ruling, proof *Proof) error {
	before := len(proof.Divergences)
	proof.GatesRun += len(ruling.Gates)
	for i, now := range ruling.Gates {
		was := record.GateResult{Outcome: record.Failf("it is not in the record")}
		if i < len(trial.recorded) && trial.recorded[i].Label == now.Label {
			was = trial.recorded[i]
		}
		recorded := Side{Passed: was.Passed, Detail: was.Detail, Output: plain.Text(record.Tail(r.run.Files(), was.Log))}
		replayed := Side{Passed: now.Passed, Detail: now.Detail, Output: plain.Text(r.pool.Log.Tail(now.Log))}
		if lack := lacking(now.Outcome, replayed.Output); !now.Passed && lack != "" && (was.Passed || lacking(was.Outcome, recorded.Output) == "") {
			return record.Preflightf("%s cannot run on this machine: %s. Install the project's toolchain and dependencies", now.Label, lack)
		}
		if was.Passed && !now.Passed && r.pool.Repo.LackedLFS() {
			return record.Preflightf("%s failed without the LFS files, which an archive does not hold: replay in a clone, after git lfs pull", now.Label)
		}
		if was.Passed != now.Passed && proof.redacted && strings.Contains(now.Label, redact.Mask) {
			return record.Preflightf("%s spelled out a secret, which the archive does not hold", now.Label)
		}
		if was.Passed != now.Passed {
			proof.Divergences = append(proof.Divergences, Divergence{Task: trial.task, Gate: now.Label, Recorded: recorded, Now: replayed})
		}
	}
	if len(proof.Divergences) == before && trial.passed != (ruling.Failure == nil) {
		proof.Divergences = append(proof.Divergences, Divergence{
			Task: trial.task, Gate: "the gates as a whole", Recorded: Side{Passed: trial.passed}, Now: Side{Passed: ruling.Failure == nil},
		})
	}
	return nil
}

// lacking says what a failed gate missed, if it failed for want of a program or a dependency.
func lacking(outcome record.Outcome, output string) string {
	if program := evidence.MissingProgram(outcome); program != "" {
		return program + " is not installed"
	}
	if strings.HasPrefix(outcome.Detail, workspace.SetupFailed) {
		return outcome.Detail
	}
	if outcome.Detail == judge.PassesBefore { // the gate ran; the old code is expected to lack things
		return ""
	}
	return evidence.MissingDependency(output)
}

// explain adds the end of its log to a failure, for the replay's own logs do not outlive it.
func (r *replay) explain(err error) error {
	failure := *record.Classify(err)
	if lines := strings.Split(strings.TrimSpace(r.pool.Log.Tail(failure.Log)), "\n"); failure.Log != "" {
		failure.Cause += ": " + plain.Line(lines[len(lines)-1], 200)
	}
	return &failure
}

func place(task string) string { return cmp.Or(task, "final check") }

func (d Divergence) String() string {
	return fmt.Sprintf("%s: %s %s in the record, and %s now", place(d.Task), d.Gate, d.Recorded.word(), d.Now.word())
}

func (s Side) word() string {
	if s.Passed {
		return "passed"
	}
	return "failed"
}

// Print tells people what was proved. The last line is the result.
func (p Proof) Print(w io.Writer) {
	for _, d := range p.Divergences {
		fmt.Fprintln(w, d)
		for i, side := range []Side{d.Recorded, d.Now} {
			fmt.Fprintf(w, "  %s: %s\n", []string{"recorded", "now"}[i], side.Detail)
			for text := range strings.Lines(side.Output) {
				fmt.Fprintf(w, "    | %s\n", strings.TrimRight(text, "\n"))
			}
		}
	}
	fmt.Fprintf(w, "run:     %s\ndigest:  %s\n", p.RunID, p.Digest)
	if p.Scripted {
		fmt.Fprintln(w, "note:    the run had a scripted model")
	}
	if !p.Sandboxed {
		fmt.Fprintln(w, "note:    the run was not sandboxed")
	}
	if p.redacted {
		fmt.Fprintln(w, "note:    the spec spelled out a secret, so the replay had "+redact.Mask+" in its place")
	}
	if p.withheld && !p.Reproduced {
		fmt.Fprintln(w, "note:    the run had secrets or sandbox paths, which a replay never grants: a gate that needs them cannot be proved again")
	}
	ran := fmt.Sprintf("gates run again: %d", p.GatesRun)
	if p.AgentsRun > 0 {
		ran += fmt.Sprintf(", Kimi attempts run again: %d", p.AgentsRun)
	}
	switch {
	case len(p.Divergences) > 0:
		fmt.Fprintf(w, "DIVERGED %s\n", p.Divergences[0])
	case !p.Reproduced:
		fmt.Fprintf(w, "%s nothing was proved: %s\n", strings.ToUpper(string(p.Verdict)), cmp.Or(p.Cause, "the replay was stopped"))
	default:
		fmt.Fprintln(w, strings.TrimSuffix(fmt.Sprintf("%s reproduced (%s): %s", strings.ToUpper(string(p.Verdict)), ran, p.Cause), ": "))
	}
}
