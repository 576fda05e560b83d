package worktree

import (
	"context"
	"strconv"
	"strings"
)

// PastCommit is one commit of the source's history.
type PastCommit struct {
	ID      string
	Parent  string // empty for a root commit, and at the edge of a shallow clone
	Message string
}

// Log returns at most limit commits of a revision or range, newest first, without merges.
func (s *Source) Log(ctx context.Context, revisions string, limit int) ([]PastCommit, error) {
	out, err := s.git.output(ctx, "log", "-z", "--no-merges", "--no-show-signature", "--encoding=UTF-8", "--format=%H %P%n%B",
		"--max-count="+strconv.Itoa(limit), "--end-of-options", revisions, "--")
	if err != nil {
		return nil, err
	}
	var commits []PastCommit
	for _, entry := range records(out) {
		ids, message, _ := strings.Cut(entry, "\n")
		id, parent, _ := strings.Cut(ids, " ")
		commits = append(commits, PastCommit{ID: id, Parent: parent, Message: strings.TrimSpace(message)})
	}
	return commits, nil
}
