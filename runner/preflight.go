package runner

import (
	"context"
	"os"
	"path/filepath"

	"omk-ci/evidence/record"
	"omk-ci/evidence/redact"
	"omk-ci/runner/agent"
	"omk-ci/runner/attempt"
	"omk-ci/runner/gateway"
	"omk-ci/runner/job"
	"omk-ci/runner/sandbox"
	"omk-ci/runner/workspace"
)

// contain readies the sandbox, with the secrets that it passes on.
func (r *run) contain() error {
	settings := r.job.Spec
	for _, name := range settings.Secrets {
		switch value := os.Getenv(name); {
		case value == "" && r.job.Kind != job.Verify: // a fork's pull request gets no secrets, and its gates may well pass without them
			return record.Preflightf("the spec's secrets name %s, which is not set: pass it to this job", name)
		case value != "" && redact.TooShort(value):
			return record.Preflightf("the secret %s has fewer than six bytes, too few to redact: lengthen it, or give it under env if it is no secret", name)
		}
	}
	r.pool = &workspace.Pool{Repo: r.repo, Job: r.job, Base: r.base, Log: r.log}
	err := r.pool.Contain(sandbox.Config{
		Mode: r.Sandbox, Root: filepath.Join(r.scratch, "boxes"), Checkout: r.source.Top,
		Read: settings.Sandbox.Read, Write: settings.Sandbox.Write, Secrets: settings.Secrets,
	})
	if err != nil {
		return err
	}
	r.later(r.pool.Sandbox.Close)
	return nil
}

// preflight finds what is missing before a token is spent, and readies the sandbox and the workers.
func (r *run) preflight(ctx context.Context) error {
	if err := r.requireBranchRoom(ctx); err != nil {
		return err
	}
	if err := r.contain(); err != nil {
		return err
	}
	if err := r.requireToolchains(ctx); err != nil {
		return err
	}
	settings := r.job.Spec
	if r.Crew == nil {
		r.Crew = NewCrew(r.job.ModelScript, settings.Secrets, agent.CacheRoot(r.scratch), r.storedTokens...)
		r.later(func() error { r.Crew.Close(); return nil })
	}
	for _, config := range r.job.Agents() {
		if err := r.checkAgent(ctx, config); err != nil {
			return err
		}
	}
	r.starter = &attempt.Starter{
		Pool: r.pool, Crew: r.Crew, Keeper: r.keeper, Env: append([]string{"OMK_RUN_ID=" + r.info.ID}, r.Env...),
		Budget: gateway.NewBudget(settings.Budget.Tokens, settings.Budget.USD, settings.Prices, r.log.Record().Usage),
	}
	return r.log.Err()
}

// NewCrew returns workers that reach the model that the environment names, or that answer from the script.
func NewCrew(script string, secrets []string, cacheDir string, secretValues ...string) *agent.Crew {
	return agent.NewCrew(gateway.Config{
		BaseURL: os.Getenv("KIMI_BASE_URL"), Key: os.Getenv("KIMI_API_KEY"), Script: script, Redactor: Redactor(secrets, secretValues...),
	}, cacheDir)
}

// checkAgent starts MCP servers where a worker would, for they may be programs of the project.
func (r *run) checkAgent(ctx context.Context, config agent.Config) error {
	if len(config.MCP) == 0 {
		return r.Crew.Check(ctx, config, r.pool.Sandbox)
	}
	place, err := r.pool.Open(ctx, workspace.Request{Version: r.base, From: r.base, Read: r.Crew.Readable(config), ForWorker: true})
	if err != nil {
		return err
	}
	defer place.Close()
	return r.Crew.CheckIn(ctx, config, place.Box)
}
