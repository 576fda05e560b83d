// Package propose pushes the result of a passing run, and keeps one pull request for it.
package propose

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"omk-ci/evidence/record"
	"omk-ci/reporters/github"
	"omk-ci/reporters/wording"
	"omk-ci/runner/history"
	"omk-ci/runner/job"
	"omk-ci/runner/worktree"
)

// Options are the user's choices. All but Remote may be empty.
type Options struct {
	Remote       string
	Branch, Base string
	Title        string
	Closes       int    // an issue
	Artifacts    string // the address of the uploaded archive
}

// Result is the pull request. Its number is 0 where there was nothing to propose.
type Result struct {
	github.Posted
	Branch string `json:"branch"`
	Commit string `json:"commit"`
}

// Run proposes the result of a run to the repository that the environment names.
func Run(ctx context.Context, run *history.Run, options Options) (Result, error) {
	if err := requirePass(run.Record); err != nil || isEmpty(run.Record) {
		return Result{}, err
	}
	stored, err := job.Open(run.Files(), run.Record)
	if err != nil {
		return Result{}, err
	}
	if err := requireNothingPrivate(run, stored); err != nil {
		return Result{}, err
	}
	env, err := github.ReadEnv()
	if err != nil {
		return Result{}, err
	}
	if origin := run.Run.Origin(); origin == env.Event.TrialMerge && origin != env.Event.Head {
		return Result{}, record.Preflightf(
			"the run started from GitHub's trial merge of a pull request, which belongs on no branch: check out a branch, and run again")
	}
	client, name := github.NewClient(env), run.Run.Name
	if stored.Sentence {
		name = run.Run.Goal // two goals are two pieces of work
	}
	pull := github.PullRequest{
		Branch: cmp.Or(options.Branch, branchFor(name)), Base: options.Base,
		Title: cmp.Or(options.Title, titleOf(run.Run)), Body: env.Body(run.Record, run.Files(), options.Artifacts),
	}
	if options.Closes > 0 {
		pull.Body += fmt.Sprintf("\nCloses #%d\n", options.Closes)
	}
	if err := push(ctx, run, client, options.Remote, &pull); err != nil {
		return Result{}, explainGit(err)
	}
	posted, err := client.Propose(ctx, pull)
	return Result{Posted: posted, Branch: pull.Branch, Commit: run.Commit}, err
}

func requirePass(r *record.Record) error {
	switch {
	case r.Run.Verify:
		return fmt.Errorf("run %s only verified a commit, so it has no result to push: use `omk-ci comment`", r.Run.ID)
	case r.Verdict == record.VerdictPass:
		return nil
	}
	class := record.ClassPreflight
	if r.Failure != nil {
		class = r.Failure.Class
	}
	return record.Failuref(class, "the verdict of run %s is %s, and only a pass is pushed: see `omk-ci status %[1]s`", r.Run.ID, r.Verdict)
}

func requireNothingPrivate(run *history.Run, stored *job.Job) error {
	if run.Run.Overlay == nil {
		return nil
	}
	if stored.HiddenFrom() != "" {
		return record.Preflightf("the result holds the hidden files of %s, so it is not pushed: cherry-pick the tasks' commits from %s",
			stored.HiddenFrom(), run.Branch)
	}
	inputs := stored.Inputs()
	if added := slices.DeleteFunc(slices.Clone(run.Run.Overlay.Added), func(path string) bool { return slices.Contains(inputs, path) }); len(added) > 0 {
		return record.Preflightf("the result holds %q (%d in all), which --dirty took along and nobody has committed, so it is not pushed: "+
			"commit or ignore such files and run again, or push %s yourself", added[0], len(added), run.Branch)
	}
	return nil
}

func isEmpty(r *record.Record) bool {
	return len(r.Merges) == 0 || r.Merges[len(r.Merges)-1].Tree == r.Run.BaseTree
}

// push settles the base of the pull request, and puts the result on its branch.
func push(ctx context.Context, run *history.Run, client *github.Client, remoteName string, pull *github.PullRequest) error {
	source, err := worktree.Find(ctx, ".")
	if err != nil {
		return err
	}
	remote, err := source.Remote(ctx, remoteName, client.Server, client.Token)
	if err != nil {
		return err
	}
	if pull.Base == "" {
		if pull.Base, err = sharedBranch(ctx, source, remote, strings.TrimPrefix(run.Run.BaseName, remoteName+"/")); err == nil && (pull.Base == "" || pull.Base == pull.Branch) {
			pull.Base, err = client.DefaultBranch(ctx)
		}
		if err != nil {
			return err
		}
	}
	if pull.Base == pull.Branch {
		return record.Preflightf("%s is the base of the pull request: choose another --branch", pull.Base)
	}
	if err := obtainResult(ctx, run, source); err != nil {
		return err
	}
	return remote.Replace(ctx, pull.Branch, pull.Base, run.Commit)
}

// sharedBranch is the branch that the run named as its base, or else the one that is checked out, if the remote has it.
func sharedBranch(ctx context.Context, source *worktree.Source, remote *worktree.Remote, named string) (string, error) {
	current, err := source.CurrentBranch(ctx)
	for _, branch := range []string{named, current} {
		if branch == "" || err != nil {
			continue
		}
		var tip string
		if tip, err = remote.Tip(ctx, branch); tip != "" {
			return branch, nil
		}
	}
	return "", err
}

// explainGit adds the cure to git's own words.
func explainGit(err error) error {
	if _, explained := errors.AsType[*record.Failure](err); explained {
		return err
	}
	cure := "check the remote, and that the job has the permission `contents: write`"
	switch words := err.Error(); {
	case strings.Contains(words, "update workflow"):
		cure = "a workflow's own token cannot change .github/workflows, so use an app's or a personal token"
	case strings.Contains(words, "stale info"):
		cure = "someone pushed to the branch meanwhile, so run this again"
	}
	return record.Preflightf("could not push: %s; %s", wording.Line(err.Error(), wording.LineWidth), cure)
}

// branchFor gives each name a branch of its own, whatever it is spelled with.
func branchFor(name string) string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '_'
	})
	slug := strings.Join(words, "-")
	if slug = slug[:min(len(slug), 80)]; slug != name || slug == "" {
		sum := sha256.Sum256([]byte(name))
		slug = wording.Join("-", slug, fmt.Sprintf("%x", sum[:3]))
	}
	return "omk/pr/" + slug
}

func titleOf(run record.RunInfo) string {
	first, _, _ := strings.Cut(strings.TrimSpace(run.Goal), "\n")
	return cmp.Or(wording.Subject(first), wording.Subject(run.Name), run.ID)
}
