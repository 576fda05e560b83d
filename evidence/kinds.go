package evidence

import (
	"context"
	"fmt"
	"slices"

	"omk-ci/evidence/glob"
	"omk-ci/evidence/plain"
	"omk-ci/evidence/record"
)

// kind is one type of gate.
type kind struct {
	name      string
	required  []string // keys
	optional  []string
	readsTree bool
	check     func(context.Context, Gate, Subject) (record.Outcome, error)
}

func kinds() []kind {
	return []kind{
		fileExists(),
		fileContains(),
		diffNonempty(),
		diffWithin(),
		summaryPresent(),
		commandPass(),
		testsPass(),
		review(),
	}
}

// kind returns the zero value for an unknown type.
func (g Gate) kind() kind {
	for _, k := range kinds() {
		if k.name == g.Type {
			return k
		}
	}
	return kind{}
}

// Types lists the gate types.
func Types() []string {
	var names []string
	for _, k := range kinds() {
		names = append(names, k.name)
	}
	return names
}

const labelWidth = 120

// Label is the type and its main argument on one line, such as "command-pass: make lint".
func (g Gate) Label() string {
	for _, key := range g.keys() {
		if key.text != "" {
			return g.Type + ": " + plain.Line(key.text, labelWidth)
		}
	}
	return g.Type
}

// ReadsTree reports whether the gate judges a tree, rather than a diff or a worker's words.
func (g Gate) ReadsTree() bool { return g.kind().readsTree }

// Decides reports whether the gate judges the tree of every change, so that a run with it could fail.
func (g Gate) Decides() bool { return g.ReadsTree() && len(g.WhenChanged) == 0 }

// AppliesTo reports whether the gate is to judge a change of these paths.
func (g Gate) AppliesTo(paths []string) bool {
	return len(g.WhenChanged) == 0 || slices.ContainsFunc(paths, func(path string) bool { return glob.Match(g.WhenChanged, path) })
}

// RunsCommand reports whether the gate needs a workspace.
func (g Gate) RunsCommand() bool { return slices.Contains(g.kind().required, "command") }

// Check judges the change once.
func (g Gate) Check(ctx context.Context, s Subject) (record.Outcome, error) {
	k := g.kind()
	if k.check == nil {
		return record.Outcome{}, fmt.Errorf("%q is not a gate type", g.Type)
	}
	return k.check(ctx, g, s)
}

// Probe is Check with no comparison with the base.
func (g Gate) Probe(ctx context.Context, s Subject) (record.Outcome, error) {
	s.Base = Side{}
	return g.Check(ctx, s)
}
