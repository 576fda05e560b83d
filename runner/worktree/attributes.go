package worktree

import (
	"bytes"
	"context"
	"io"
	"slices"
	"strings"
)

// Unconverted lists the changed files that the user's git would have stored differently, by the attributes
// of their checkout: as an LFS pointer, or with LF line ends. It looks only if the top folder has attributes.
func (r *Repo) Unconverted(ctx context.Context, fromTree, toTree string) (paths []string, err error) {
	if rules, err := r.objects.find(oidOf(toTree), ".gitattributes"); err != nil || !rules.exists() {
		return nil, err
	}
	changes, err := r.changes(fromTree, toTree)
	changes = slices.DeleteFunc(changes, func(c change) bool { return c.to.mode != fileMode(c.to.mode) })
	if err != nil || len(changes) == 0 {
		return nil, err
	}
	var request, answer strings.Builder
	for _, c := range changes {
		request.WriteString(c.path + "\x00")
	}
	if err := r.source.git.stream(ctx, strings.NewReader(request.String()), &answer, "check-attr", "-z", "--stdin", "filter", "text", "eol"); err != nil {
		return nil, err
	}
	const fieldsPerFile = 9 // path, name and value, for each of the three
	fields := strings.Split(answer.String(), "\x00")
	for i, c := range changes[:len(fields)/fieldsPerFile] {
		filter, text, eol := fields[i*fieldsPerFile+2], fields[i*fieldsPerFile+5], fields[i*fieldsPerFile+8]
		blob, err := r.objects.get(c.to.id, "blob")
		if err != nil {
			return nil, err
		}
		isText := text == "set" || text == "auto" || text == "unspecified" && eol != "unspecified"
		if filter == "lfs" && blob.size > 0 && lfsDigest(blob) == "" || isText && hasCRLF(blob) {
			paths = append(paths, c.path)
		}
	}
	return paths, nil
}

// hasCRLF reports text with CRLF in its first megabyte.
func hasCRLF(blob object) bool {
	start, _ := io.ReadAll(io.LimitReader(blob.open(), 1<<20)) // what cannot be read fails when it is published
	return bytes.Contains(start, []byte("\r\n")) && !bytes.Contains(start, []byte{0})
}
