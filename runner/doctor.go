package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"omk-ci/evidence/record"
	"omk-ci/runner/agent"
	"omk-ci/runner/agent/kimi"
	"omk-ci/runner/gateway"
	"omk-ci/runner/history"
	"omk-ci/runner/hook"
	"omk-ci/runner/job"
	"omk-ci/runner/sandbox"
	"omk-ci/runner/spec"
	"omk-ci/runner/worktree"
)

// Diagnosis is what doctor found.
type Diagnosis struct {
	OK     bool      `json:"ok"` // nothing that a run here needs is missing
	Checks []Checkup `json:"checks"`
}

// Checkup is one thing that doctor looked at.
type Checkup struct {
	Name   string `json:"name"`
	OK     bool   `json:"ok"`
	Needed bool   `json:"needed"`
	Detail string `json:"detail"`
}

func (d *Diagnosis) add(name string, needed bool, fine string, problem error) {
	check := Checkup{Name: name, OK: problem == nil, Needed: needed, Detail: fine}
	if problem != nil {
		check.Detail, d.OK = problem.Error(), d.OK && !needed
	}
	d.Checks = append(d.Checks, check)
}

// Diagnose checks all that a run of the spec, or else of a goal, would need. It calls no model.
func Diagnose(ctx context.Context, options Options) (Diagnosis, error) {
	scratch, err := history.MakeScratch()
	if err != nil {
		return Diagnosis{}, err
	}
	defer sandbox.RemoveAll(scratch) //nolint:errcheck // the diagnosis stands
	d, top := Diagnosis{OK: true}, options.Dir
	source, err := worktree.Find(ctx, options.Dir)
	if err == nil {
		top = source.Top
	}
	d.add("git", true, "a repository with a commit, at "+top, err)

	loaded, err := job.Load(doctorsRequest(&options, top), job.Project{Top: top, Base: os.DirFS(top)})
	agents, gates := []agent.Config{{}}, ""
	if err == nil {
		agents, gates, err = loaded.Agents(), describeGates(loaded), loaded.RequireWork()
	}
	d.add("gates", true, gates, err)
	if err == nil {
		d.add("programs", false, "those that start set-up and gates are on PATH", requirePrograms(ctx, loaded))
	}

	support, err := sandbox.Support()
	d.add("sandbox", options.Sandbox == sandbox.Require, support, err)

	usesKimi := slices.ContainsFunc(agents, func(config agent.Config) bool { return config.Command == "" })
	_, err = kimi.Find(agent.CacheRoot(scratch))
	d.add("kimi", usesKimi, "Kimi Code "+kimi.Version+" or later, with Node and ripgrep", err)

	if slices.ContainsFunc(agents, func(config agent.Config) bool { return len(config.MCP) > 0 }) && d.OK {
		options.Folder = filepath.Join(scratch, "run")
		d.add("mcp", true, "every server answers", startServers(ctx, options, scratch))
	}
	d.add("key", usesKimi, "KIMI_API_KEY is set; only a run shows whether it is accepted", requireKey())
	status, err := hookStatus()
	d.add("hooks", false, status, err)
	return d, nil
}

// doctorsRequest stands a goal in for a spec that holds only settings.
func doctorsRequest(options *Options, top string) job.Request {
	file := cmp.Or(options.SpecPath, filepath.Join(top, spec.DefaultFile))
	data, err := spec.ReadFile(file)
	if err == nil {
		if decoded, err := spec.Decode(file, data); err != nil || len(decoded.Tasks) > 0 || decoded.Goal != "" {
			return options.Request
		}
	}
	if options.SpecPath == "" {
		options.Kind, options.Goal = job.FromGoal, "any goal"
	}
	return options.Request
}

func describeGates(j *job.Job) string {
	var labels []string
	for gate := range j.Gates() {
		labels = append(labels, gate.Label())
	}
	if len(labels) > 3 {
		labels = append(labels[:3], fmt.Sprintf("and %d more", len(labels)-3))
	}
	return strings.Join(labels, ", ")
}

// startServers takes a run as far as its preflight, which starts them after set-up and in the sandbox.
func startServers(ctx context.Context, options Options, scratch string) error {
	options.Crew = agent.NewCrew(gateway.Config{Offline: true, Redactor: Redactor(nil)}, agent.CacheRoot(scratch))
	defer options.Crew.Close()
	options.Dirty, options.Archive = true, record.ArchiveNone
	r := &run{Options: options}
	defer r.cleanUp()
	if err := r.start(ctx); err != nil {
		return err
	}
	defer r.log.Close()
	return r.preflight(ctx)
}

func requireKey() error {
	if os.Getenv("KIMI_API_KEY") == "" {
		return errors.New("KIMI_API_KEY is not set: Kimi workers need it, command workers and verify do not")
	}
	return nil
}

func hookStatus() (string, error) {
	home, err := hook.KimiHome()
	if err != nil {
		return "", err
	}
	status, ok := hook.Status(home)
	if !ok {
		return "", errors.New(status)
	}
	return status, nil
}

// String is one line for each check.
func (d Diagnosis) String() string {
	var text strings.Builder
	for _, check := range d.Checks {
		mark := "✓"
		if !check.OK {
			mark = map[bool]string{true: "✗", false: "–"}[check.Needed]
		}
		fmt.Fprintf(&text, "%s %-8s %s\n", mark, check.Name, strings.ReplaceAll(check.Detail, "\n", "\n           "))
	}
	return text.String()
}
