package worktree

import (
	"context"
	"fmt"
	"strings"
	"time"
)

// Who makes every commit.
const (
	authorName  = "omk-ci"
	authorEmail = "omk-ci@localhost"
)

// Commit stores a commit. The same arguments give the same id. An empty parent makes a root commit.
func (r *Repo) Commit(_ context.Context, tree, parent, message string, when time.Time) (string, error) {
	root, err := r.objects.root(tree)
	if err != nil {
		return "", err
	}
	if parent != "" {
		if _, err := r.treeOf(oidOf(parent)); err != nil {
			return "", err
		}
	}
	id, err := r.commit(root, oidOf(parent), message, when)
	return id.String(), err
}

func (r *Repo) commit(tree, parent oid, message string, when time.Time) (oid, error) {
	text := "tree " + tree.String() + "\n"
	if parent != "" {
		text += "parent " + parent.String() + "\n"
	}
	signature := fmt.Sprintf("%s <%s> %d +0000", authorName, authorEmail, max(when.Unix(), 0))
	message = strings.TrimRight(strings.ReplaceAll(strings.ToValidUTF8(message, "\uFFFD"), "\x00", ""), "\n")
	id, err := r.objects.putText("commit", fmt.Sprintf("%sauthor %s\ncommitter %s\n\n%s\n", text, signature, signature, message))
	if err == nil {
		r.made.Store(id, true)
	}
	return id, err
}

// TreeOf returns the tree of a commit.
func (r *Repo) TreeOf(_ context.Context, commit string) (string, error) {
	id, err := r.treeOf(oidOf(commit))
	return id.String(), err
}

func (r *Repo) treeOf(commit oid) (oid, error) {
	text, err := r.objects.text(commit, "commit")
	if err != nil {
		return "", err
	}
	trees := commitHeaders(text, "tree")
	if len(trees) != 1 {
		return "", fmt.Errorf("commit %s is damaged", commit)
	}
	return r.objects.root(trees[0])
}

func (r *Repo) parentsOf(commit oid) ([]string, error) {
	text, err := r.objects.text(commit, "commit")
	return commitHeaders(text, "parent"), err
}

// commitHeaders returns the values of one header of a commit.
func commitHeaders(commit, key string) []string {
	headers, _, _ := strings.Cut(commit, "\n\n")
	var values []string
	for line := range strings.SplitSeq(headers, "\n") {
		if value, ok := strings.CutPrefix(line, key+" "); ok {
			values = append(values, value)
		}
	}
	return values
}
