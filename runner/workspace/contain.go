package workspace

import (
	"omk-ci/evidence/record"
	"omk-ci/runner/sandbox"
)

// Contain gives the pool its sandbox, for the caller to close, and settles what its checkouts hold.
// The config says what the machine's user allows; the rest comes from the job.
func (p *Pool) Contain(config sandbox.Config) (err error) {
	p.Repo.FollowAttributes(p.Base.Tree)
	hidden := p.Job.Hidden()
	config.Env, config.Project, config.NoUserBuildCache = p.Job.Spec.Env, p.Files(p.Base), len(hidden) > 0
	if p.Sandbox, err = sandbox.New(config); err != nil || len(hidden) == 0 {
		return err
	}
	if !p.Sandbox.Enforced() {
		_ = p.Sandbox.Close() // it has run nothing
		return record.Failuref(record.ClassSandbox, "hidden files stay hidden only in the sandbox, which is not in force: run on Linux with --sandbox require")
	}
	p.Repo.Hide(hidden)
	return nil
}
