// Package replay proves a run again: it rebuilds the trees from the stored changes, has the same judge
// rule on them, and compares.
//
// An archive is a stranger's code. It runs in the sandbox, with none of the secrets or paths that its spec asks for.
package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"omk-ci/evidence/archive"
	"omk-ci/evidence/record"
	"omk-ci/evidence/redact"
	"omk-ci/runner/agent"
	"omk-ci/runner/history"
	"omk-ci/runner/job"
	"omk-ci/runner/judge"
	"omk-ci/runner/line"
	"omk-ci/runner/sandbox"
	"omk-ci/runner/workspace"
	"omk-ci/runner/worktree"
)

// Options say what to prove.
type Options struct {
	Run      string  // an id, latest, or a path
	Digest   *string // refuse any other run
	Agents   bool    // also run Kimi again
	Jobs     int
	Sandbox  sandbox.Mode
	Progress func(line string) // may be called from several goroutines
}

// Proof is what a replay found. Its state is the recorded one, but for the verdict that was proved.
type Proof struct {
	record.State
	Reproduced  bool           `json:"reproduced"`
	Recorded    record.Verdict `json:"recorded_verdict"`
	GatesRun    int            `json:"gates_run"`
	AgentsRun   int            `json:"agents_run"`
	Divergences []Divergence   `json:"divergences"`

	withheld bool // the run had secrets or sandbox paths, which a replay does not
	redacted bool // its spec is not stored whole
}

// Divergence is one thing that came out differently.
type Divergence struct {
	Task     string `json:"task,omitempty"` // empty in the final check
	Gate     string `json:"gate"`
	Recorded Side   `json:"recorded"`
	Now      Side   `json:"now"`
}

// Side is a result, with the end of its output.
type Side struct {
	Passed bool   `json:"passed"`
	Detail string `json:"detail"`
	Output string `json:"output,omitempty"`
}

type replay struct {
	Options
	run   *history.Run
	job   *job.Job
	line  *line.Line
	pool  *workspace.Pool
	judge *judge.Judge
}

// Prove replays a run. An error means a damaged or refused archive; a machine that cannot run the gates
// gives a proof whose verdict is error.
func Prove(ctx context.Context, options Options) (Proof, error) {
	run, err := open(options)
	if err != nil {
		return Proof{}, err
	}
	defer run.Close()
	proof := Proof{State: run.Summary(), Recorded: run.Verdict, Reproduced: true, Divergences: []Divergence{}}
	if run.Run.Spec == "" && run.Verdict != record.VerdictPass {
		return proof, nil // it stopped before there was anything to judge
	}
	err = (&replay{Options: options, run: run}).prove(ctx, &proof)
	failure, classified := errors.AsType[*record.Failure](err)
	switch {
	case ctx.Err() != nil:
		proof.Verdict, proof.Class, proof.Cause, proof.Reproduced = record.VerdictCancelled, "", "", false
	case classified:
		proof.Verdict, proof.Class, proof.Cause, proof.Reproduced = record.VerdictError, failure.Class, failure.Cause, false
	case err != nil:
		return Proof{}, fmt.Errorf("run %s is damaged: %w", run.Run.ID, err)
	}
	return proof, nil
}

// open prefers a run's archive to its folder, for only the archive holds the base.
func open(options Options) (*history.Run, error) {
	run, err := history.Open(options.Run)
	if err != nil {
		return nil, err
	}
	if !run.Ended() {
		return nil, fmt.Errorf("run %s is %s, so it has no verdict to prove: let it end, or resume it", run.Run.ID, run.Verdict)
	}
	if run.Archive == "" {
		if err := archive.CheckFolder(run.Files(), run.Record); err != nil {
			return nil, fmt.Errorf("run %s is damaged: %w", run.Run.ID, err)
		}
		if packed := run.Summary().Archive; packed != "" {
			if run, err = history.OpenArchive(packed); err != nil {
				return nil, err
			}
		}
	}
	if want := options.Digest; want != nil && strings.ToLower(strings.TrimPrefix(strings.TrimSpace(*want), "sha256:")) != run.Digest {
		return nil, errors.Join(fmt.Errorf("this is not the run that --digest names: its digest is %s", run.Digest), run.Close())
	}
	return run, nil
}

func (r *replay) prove(ctx context.Context, proof *Proof) (err error) {
	if r.job, err = job.Open(r.run.Files(), r.run.Record); err != nil {
		return err
	}
	settings := r.job.Spec
	proof.withheld = len(settings.Secrets)+len(settings.Sandbox.Read)+len(settings.Sandbox.Write) > 0
	proof.redacted = r.job.LostSettings()
	scratch, err := history.MakeScratch()
	if err != nil {
		return err
	}
	defer sandbox.RemoveAll(scratch) //nolint:errcheck // the proof stands
	repo, checkout, err := r.openRepo(ctx, filepath.Join(scratch, "repo"))
	if err != nil {
		return err
	}
	defer repo.Close()
	if r.line, err = line.Rebuild(ctx, repo, r.job, r.run.Record, r.run.Files()); err != nil {
		return cmp.Or(sandbox.RequireRoom(scratch), errors.New(err.Error())) // damage, whatever class git gave it
	}
	if err := r.audit(); err != nil {
		return err
	}
	log, err := record.OpenLog(scratch, redact.New(), nil)
	if err != nil {
		return record.Classify(err)
	}
	defer log.Close()
	r.pool = &workspace.Pool{Repo: repo, Job: r.job, Log: log, Base: workspace.Version{Commit: r.run.Run.Base, Tree: r.run.Run.BaseTree}}
	if err := r.pool.Contain(sandbox.Config{Mode: r.Sandbox, Root: filepath.Join(scratch, "boxes"), Checkout: checkout}); err != nil {
		return record.Classify(err)
	}
	defer r.pool.Sandbox.Close()
	r.judge = judge.New(r.pool)
	if err := r.proveGates(ctx, proof); err != nil || !r.Agents {
		return err
	}
	return r.proveAgents(ctx, proof, agent.CacheRoot(scratch))
}

// openRepo takes the base from the archive, or else from the clone that replay runs in.
func (r *replay) openRepo(ctx context.Context, dir string) (repo *worktree.Repo, checkout string, err error) {
	options := worktree.Options{Dir: dir, Base: r.run.Run.Origin()}
	source, err := worktree.Find(ctx, ".")
	if err == nil {
		checkout = source.Top
		_, err = source.Resolve(ctx, options.Base)
	}
	// A gate may read the history, which only a clone has.
	if err == nil {
		options.Source = source
	}
	if pack, err := os.Open(filepath.Join(r.run.Dir, archive.BaseFile)); err == nil {
		defer pack.Close()
		options.Pack = pack
	} else if options.Source == nil {
		return nil, "", record.Preflightf(
			"this archive is thin: replay it inside a clone that has its base, commit %s", options.Base)
	}
	if repo, err = worktree.Create(ctx, options); err != nil {
		err = cmp.Or(sandbox.RequireRoom(filepath.Dir(dir)), err)
	}
	return repo, checkout, err
}
