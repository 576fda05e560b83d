package worktree

import (
	"context"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"omk-ci/evidence/record"
)

// remoteSettings are the variables by which a user's git reaches a server.
const remoteSettings = `SSH_AUTH_SOCK GIT_SSH GIT_SSH_COMMAND GIT_ASKPASS DBUS_SESSION_BUS_ADDRESS XDG_RUNTIME_DIR
	GIT_SSL_CAINFO GIT_SSL_CAPATH SSL_CERT_FILE SSL_CERT_DIR http_proxy https_proxy HTTPS_PROXY all_proxy ALL_PROXY no_proxy NO_PROXY`

// Remote is a remote of the user's repository.
type Remote struct {
	name     string
	source   *Source
	settings [][2]string
}

// Remote returns the named remote. Git sends the token only to addresses under server, and gets it
// through its environment, so it is in no argument, URL or file.
func (s *Source) Remote(ctx context.Context, name, server, token string) (*Remote, error) {
	if _, err := s.git.output(ctx, "remote", "get-url", "--", name); err != nil {
		return nil, record.Preflightf("this repository has no remote %q: add it with git remote add, or name another with --remote", name)
	}
	scope := "http." + server + "/."
	return &Remote{name: name, source: s, settings: [][2]string{
		{scope + "extraHeader", ""}, // drops the one that actions/checkout may have left
		{scope + "extraHeader", "Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte("x-access-token:"+token))},
		{scope + "followRedirects", "false"}, // the header would go along
	}}, nil
}

func (r *Remote) git(first ...[2]string) git {
	settings := append(first, r.settings...)
	env := append(newGit("", strings.Fields(remoteSettings)...).env, fmt.Sprintf("GIT_CONFIG_COUNT=%d", len(settings)))
	for i, setting := range settings {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", i, setting[0]), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", i, setting[1]))
	}
	return r.source.git.with(env...)
}

// Tip returns the commit of a branch of the remote, or "" if it has no such branch.
func (r *Remote) Tip(ctx context.Context, branch string) (string, error) {
	out, err := r.git().output(ctx, "ls-remote", "--", r.name, "refs/heads/"+branch)
	for line := range strings.SplitSeq(out, "\n") {
		if commit, ref, _ := strings.Cut(line, "\t"); ref == "refs/heads/"+branch {
			return commit, err
		}
	}
	return "", err
}

// Replace points a branch of the remote at commit. It refuses where that would lose a commit that
// omk-ci did not make and the base branch does not hold, also one that arrives meanwhile.
func (r *Remote) Replace(ctx context.Context, branch, base, commit string) error {
	if _, err := r.source.git.output(ctx, "check-ref-format", "refs/heads/"+branch); err != nil {
		return record.Preflightf("%q cannot name a branch: choose another with --branch", branch)
	}
	tip, err := r.Tip(ctx, branch)
	if err != nil || tip == commit {
		return err
	}
	if tip != "" {
		if err := r.requireOwn(ctx, branch, tip, base, commit); err != nil {
			return err
		}
	}
	ref := "refs/heads/" + branch
	_, err = r.git().output(ctx, "push", "--quiet", "--no-follow-tags", "--no-signed", "--recurse-submodules=no",
		"--force-with-lease="+ref+":"+tip, "--", r.name, commit+":"+ref)
	return err
}

// requireOwn reads the remote's history in a repository of its own: the user's is often shallow, which
// would cut the way from the base branch to where the old result started.
func (r *Remote) requireOwn(ctx context.Context, branch, tip, base, commit string) error {
	dir, err := os.MkdirTemp("", "omk-ci-remote-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	format, err := r.source.git.output(ctx, "rev-parse", "--show-object-format")
	if err != nil {
		return err
	}
	if _, err := r.source.git.output(ctx, "init", "--quiet", "--bare", "--template=", "--object-format="+format, dir); err != nil {
		return err
	}
	history := r.git([2]string{"include.path", filepath.Join(r.source.commonDir, "config")}).with("GIT_DIR=" + dir)
	if _, err := history.output(ctx, "fetch", "--quiet", "--filter=tree:0", "--no-tags", "--no-recurse-submodules", "--no-auto-maintenance",
		"--", r.name, "refs/heads/"+branch+":refs/omk/branch", "refs/heads/"+base+":refs/omk/base"); err != nil {
		return err
	}
	out, err := history.output(ctx, "rev-list", "--no-commit-header", "--format=%H %ae %ce", tip, "^refs/omk/base")
	for line := range strings.Lines(out) {
		id, makers, _ := strings.Cut(strings.TrimSpace(line), " ")
		if makers == authorEmail+" "+authorEmail {
			continue
		}
		if _, err := r.source.git.output(ctx, "merge-base", "--is-ancestor", id, commit); err != nil {
			return record.Preflightf("branch %s has a person's commit %.12s, which a push would overwrite: merge or delete that branch, or choose another with --branch", branch, id)
		}
	}
	return err
}

// CurrentBranch is empty on a detached HEAD.
func (s *Source) CurrentBranch(ctx context.Context) (string, error) {
	return s.git.output(ctx, "branch", "--show-current")
}

// StoredTokens returns what git's settings send to servers as credentials, in the way of actions/checkout.
func (s *Source) StoredTokens(ctx context.Context) []string {
	out, _ := s.git.output(ctx, "config", "--get-regexp", `^http\..*extraheader$`) // fails where there is none
	var tokens []string
	for line := range strings.Lines(out) {
		words := strings.Fields(line)
		if len(words) != 4 || !strings.EqualFold(words[1], "authorization:") {
			continue
		}
		tokens = append(tokens, words[3])
		if login, err := base64.StdEncoding.DecodeString(words[3]); err == nil {
			if _, password, ok := strings.Cut(string(login), ":"); ok {
				tokens = append(tokens, password)
			}
		}
	}
	return tokens
}
