package batch

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/sourcegraph/conc/iter"

	"omk-ci/batch/suite"
	"omk-ci/evidence/record"
	"omk-ci/runner"
	"omk-ci/runner/agent"
	"omk-ci/runner/spec"
)

const maxTrials = 100_000

// plan is a suite, ready to run.
type plan struct {
	Options
	suite    *suite.Suite
	baseline *record.Batch
	batch    *record.Batch
	cells    []*cell // case by case, each with all its variants
	dir      string
}

// cell is one case under one variant.
type cell struct {
	variant string
	result  *record.Case
	options runner.Options
	tokens  []string // that its checkout holds
}

func newPlan(options Options) (p *plan, err error) {
	p = &plan{Options: options}
	if p.suite, err = suite.Load(p.Suite); err != nil {
		return nil, err
	}
	p.Trials = cmp.Or(p.Trials, *p.suite.Trials)
	if p.Trials > maxTrials || p.total() > maxTrials {
		return nil, fmt.Errorf("the batch has more trials than the limit of %d,000: lower trials, or split the suite", maxTrials/1000)
	}
	if p.Agent != (spec.Agent{}) && slices.ContainsFunc(p.suite.Variants, func(v suite.Variant) bool { return v.Agent != spec.Agent{} }) {
		return nil, errors.New("the suite's variants name their own agents: leave out --model and --agent-command")
	}
	if p.baseline, err = loadBaseline(p.Baseline); err != nil {
		return nil, err
	}
	p.batch = &record.Batch{
		Format: record.Format, Name: p.suite.Name, Verdict: record.VerdictRunning, Version: p.Version,
		Trials: p.Trials, Shard: p.Shard, Require: p.suite.Require,
		Sandboxed: p.Sandbox.IsEnforced(), Variants: []*record.Variant{},
	}
	return p, nil
}

// total counts the trials of all shards.
func (p *plan) total() int { return len(p.suite.Cases) * len(p.suite.Variants) * p.Trials }

// check reads every spec and resolves every base, once: what changes on disk from here on changes no trial.
func (p *plan) check(ctx context.Context) error {
	rows := make([][]*cell, len(p.suite.Cases))
	errs := make([]error, len(rows))
	iter.ForEachIdx(p.suite.Cases, func(i int, c *suite.Case) { rows[i], errs[i] = p.checkCase(ctx, *c) })
	// Bad input comes first: it is wrong on every machine.
	isBadInput := func(err error) bool {
		_, classified := errors.AsType[*record.Failure](err)
		return err != nil && !classified
	}
	if at := slices.IndexFunc(errs, isBadInput); at >= 0 {
		return errs[at]
	}
	if err := cmp.Or(errs...); err != nil {
		return err
	}
	for i, variant := range p.suite.Variants {
		results := &record.Variant{Name: variant.Name}
		for _, row := range rows {
			results.Cases = append(results.Cases, row[i].result)
		}
		p.batch.Variants = append(p.batch.Variants, results)
	}
	p.cells = slices.Concat(rows...)
	p.batch.Scripted = p.ModelScript != "" && slices.ContainsFunc(p.cells, func(c *cell) bool {
		return slices.ContainsFunc(c.options.Job.Agents(), func(config agent.Config) bool { return config.Command == "" })
	})
	attachBaseline(p.batch, p.baseline)
	return nil
}

func (p *plan) checkCase(ctx context.Context, c suite.Case) (row []*cell, err error) {
	for _, variant := range p.suite.Variants {
		options := runner.Options{
			SpecPath: c.Spec, Agent: cmp.Or(variant.Agent, p.Agent), ModelScript: p.ModelScript,
			Dir: c.Repo, Base: c.Base, Detached: true, Jobs: p.jobsPerTrial(),
			Sandbox: p.Sandbox, Archive: p.Archive, Version: p.Version,
		}
		checked, err := runner.Check(ctx, options)
		if err != nil {
			return nil, fmt.Errorf("case %s: %w", c.ID, err)
		}
		c.Base, options.Base, options.Job = checked.Base, checked.Base, checked.Job
		result := &record.Case{ID: c.ID, Base: checked.Base, Trials: []record.Trial{}}
		if result.Fingerprint, err = fingerprint(checked); err != nil {
			return nil, err
		}
		row = append(row, &cell{variant: variant.Name, result: result, options: options, tokens: checked.StoredTokens})
	}
	return row, nil
}

// jobsPerTrial shares the jobs out in advance, so that no trial spends its time budget waiting for another.
// It counts all shards' trials, so that a trial has the same means in any of them.
func (p *plan) jobsPerTrial() int { return max(p.Jobs/p.total(), 1) }

// fingerprint is the same on every machine for the same work.
func fingerprint(checked runner.Checked) (string, error) {
	portable := *checked.Job
	script, _ := os.ReadFile(portable.ModelScript) // none is empty, and the gateway refuses one that it cannot read
	portable.ModelScript = ""
	data, err := json.Marshal([]any{checked.Tree, portable, portable.MCP, script})
	sum := sha256.Sum256(data)
	return fmt.Sprintf("%x", sum[:12]), err
}

// secrets lists those of every case, for one gateway carries the traffic of all.
func (p *plan) secrets() (names, tokens []string) {
	for _, c := range p.cells {
		names, tokens = append(names, c.options.Job.Spec.Secrets...), append(tokens, c.tokens...)
	}
	slices.Sort(names)
	slices.Sort(tokens)
	return slices.Compact(names), slices.Compact(tokens)
}

// todo lists this shard's trials that have yet to be judged: the first of every case before any second,
// so that a batch that is cut short has tried all alike.
func (p *plan) todo() (todo []trial) {
	for number := 1; number <= p.Trials; number++ {
		for i, c := range p.cells {
			at, ended := findTrial(c.result, number)
			if owns(p.batch, i, number) && (!ended || c.result.Trials[at].Verdict == record.VerdictError) {
				todo = append(todo, trial{c, number})
			}
		}
	}
	return todo
}
