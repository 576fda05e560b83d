package job

import (
	"errors"
	"io/fs"
	"iter"
	"path"
	"slices"
	"strings"

	"omk-ci/evidence"
	"omk-ci/evidence/protect"
	"omk-ci/evidence/record"
	"omk-ci/runner/detect"
	"omk-ci/runner/prompt/mode"
	"omk-ci/runner/spec"
)

const (
	// RalphRounds bounds the retries and the repairs of $ralph.
	RalphRounds = 10
	// RalphPatience is how often $ralph meets the same failure before it stops.
	RalphPatience = 3

	closingReview = "Does this change do what was asked, all of it, and honestly?"
)

// RequireWork refuses a job that has nothing to do, or that could not fail.
func (j *Job) RequireWork() error {
	if j.nothingOpen != nil {
		return j.nothingOpen
	}
	err := j.Spec.RequireTreeGate()
	// That the files which a list names exist says nothing about the work.
	if j.Kind == FromList && !slices.ContainsFunc(slices.Concat(j.Spec.Gates, j.Spec.Defaults.Gates), evidence.Gate.Decides) &&
		!slices.ContainsFunc(slices.Collect(j.Gates()), evidence.Gate.RunsCommand) || err != nil && j.Kind != FromSpec {
		return errors.New("nothing could decide the result: no test command was found in this repository, " +
			"and no final gate in a committed omk.yaml. Name a check with --gate, such as --gate 'make test'")
	}
	return err
}

// TaskGates returns a task's gates, and whether it must also change something.
func (j *Job) TaskGates(task spec.Task) (gates []evidence.Gate, needsChange bool) {
	return task.Gates, !j.AllowEmpty && !task.MayBeEmpty() && !j.Roles[task.Role].ReadOnly
}

// FinalGates returns the gates of the final check, given the tasks that passed.
func (j *Job) FinalGates(passed []spec.Task) (gates []evidence.Gate, needsChange bool) {
	seen := map[string]bool{}
	add := func(gate evidence.Gate) {
		if key := gate.Key(); !seen[key] {
			seen[key], gates = true, append(gates, gate)
		}
	}
	for _, gate := range j.Spec.Gates {
		add(gate)
	}
	needsChange = j.Unattended() && !j.AllowEmpty
	for _, task := range passed {
		own, changes := j.TaskGates(task)
		needsChange = needsChange || changes
		for _, gate := range own {
			if gate.ReadsTree() && (gate.Final == nil || *gate.Final) {
				gate.FailsFirst, gate.Final = false, nil // fails_first was about the task's own change
				add(gate)
			}
		}
	}
	if j.Unattended() && !j.NoReview {
		add(evidence.Gate{Type: evidence.Review, Prompt: closingReview})
	}
	return gates, needsChange
}

// HoldsToOwnGates reports whether the job asks at least what verify would with no flags.
func (j *Job) HoldsToOwnGates(project Project) bool {
	own, err := Load(Request{Kind: Verify}, project)
	if err != nil {
		return false
	}
	lacks := func(gate evidence.Gate) bool {
		return !slices.ContainsFunc(j.Spec.Gates, func(mine evidence.Gate) bool {
			return mine.Key() == gate.Key() || gate.RunsCommand() && mine.Command == gate.Command && !own.fromBase
		})
	}
	waives := func(pattern string) bool { return !slices.Contains(own.Spec.MayChange, pattern) }
	return !slices.ContainsFunc(own.Spec.Gates, lacks) && !slices.ContainsFunc(j.Spec.MayChange, waives)
}

// UngatedProjects lists the folders in which a change starts a project. Gates are chosen on the base, which lacks them.
func (j *Job) UngatedProjects(result fs.FS, changes []record.Change) (dirs []string) {
	fresh := map[string]bool{}
	for _, change := range changes {
		if change.Kind == record.Added && protect.IsManifest(change.Path) && !protect.IsLock(change.Path) {
			fresh[path.Dir(change.Path)] = true
		}
	}
	if delete(fresh, "."); len(fresh) == 0 {
		return nil
	}
	gates := slices.Collect(j.Gates())
	for _, part := range detect.Inspect(result).Parts {
		if fresh[part.Dir] && !slices.ContainsFunc(gates, func(gate evidence.Gate) bool { return strings.Contains(gate.Command, part.Dir) }) {
			dirs = append(dirs, part.Dir)
		}
	}
	return dirs
}

// Repairs is how often a failed final check may be mended.
func (j *Job) Repairs() int {
	switch {
	case j.Kind == Verify:
		return 0
	case j.Spec.Repairs != nil:
		return *j.Spec.Repairs
	case j.Runs(mode.Ralph):
		return RalphRounds
	case j.Unattended():
		return 1
	}
	return 0
}

// Rules says what is protected, before any task's own may_change.
func (j *Job) Rules() protect.Rules { return j.rules(true) }

// VisibleRules is Rules without what would tell a worker about a hidden gate.
func (j *Job) VisibleRules() protect.Rules { return j.rules(false) }

func (j *Job) rules(withHidden bool) protect.Rules {
	commands := slices.Clone(j.Spec.Setup)
	for gate := range j.Gates() {
		if gate.RunsCommand() && (withHidden || len(gate.Hidden) == 0) {
			commands = append(commands, gate.Command)
		}
	}
	slices.Sort(commands)
	return protect.Rules{
		Protect: j.Spec.Protect, MayChange: j.Spec.MayChange, Commands: slices.Compact(commands),
		Spec: slices.Concat(j.SpecFiles, j.mcpFiles()), NewProject: j.NewProject,
	}
}

// mcpFiles decide what tools a reviewer has.
func (j *Job) mcpFiles() []string {
	if file := j.Spec.AgentOf(spec.Task{Agent: j.HelperAgent()}).MCP; file != "" {
		return []string{path.Clean(file)}
	}
	return nil
}

// Hidden lists the globs of every hidden gate.
func (j *Job) Hidden() []string {
	var globs []string
	for gate := range j.Gates() {
		globs = append(globs, gate.Hidden...)
	}
	slices.Sort(globs)
	return slices.Compact(globs)
}

// HiddenFrom returns a revision that hidden files are taken from, or "" if all are the base's own.
func (j *Job) HiddenFrom() string {
	for gate := range j.Gates() {
		if gate.HiddenFrom != "" {
			return gate.HiddenFrom
		}
	}
	return ""
}

// Gates yields the final gates and those of every task.
func (j *Job) Gates() iter.Seq[evidence.Gate] {
	lists := [][]evidence.Gate{j.Spec.Gates}
	for _, task := range j.Spec.Tasks {
		lists = append(lists, task.Gates)
	}
	return slices.Values(slices.Concat(lists...))
}

func (j *Job) hasReview() bool {
	return j.Unattended() && !j.NoReview ||
		slices.ContainsFunc(slices.Collect(j.Gates()), func(gate evidence.Gate) bool { return gate.Type == evidence.Review })
}

// VisibleLabels names the gates that a worker may know of.
func VisibleLabels(gates []evidence.Gate) []string {
	var labels []string
	for _, gate := range gates {
		if len(gate.Hidden) == 0 {
			labels = append(labels, gate.Label())
		}
	}
	return labels
}

// RepairTask is a task that mends a failed final check. It must change something, and has one attempt.
// Of the default gates it has those that the final check does not repeat.
func (j *Job) RepairTask(id string) spec.Task {
	return spec.Task{
		ID: id, Role: "coder", Agent: j.HelperAgent(), Timeout: j.Spec.Defaults.Timeout, MayChange: j.Spec.Defaults.MayChange,
		Retries: new(0), AllowEmpty: new(false),
		Gates: slices.DeleteFunc(slices.Clone(j.Spec.Defaults.Gates), evidence.Gate.ReadsTree),
	}
}
