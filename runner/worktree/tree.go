package worktree

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// The modes of git's trees.
const (
	modeTree       = 0o040000
	modeFile       = 0o100644
	modeExecutable = 0o100755
	modeLink       = 0o120000
	modeSubmodule  = 0o160000
)

// entry is what a tree holds under a name. The zero entry is an absent one.
type entry struct {
	mode uint32
	id   oid
}

func (e entry) exists() bool   { return e.mode != 0 }
func (e entry) isFolder() bool { return e.mode == modeTree || e.mode == modeSubmodule }

// subtree returns the id of a tree, and for anything else the empty id, which reads as an empty tree.
func (e entry) subtree() oid {
	if e.mode != modeTree {
		return ""
	}
	return e.id
}

// fileMode keeps the one permission that git stores.
func fileMode(permissions uint32) uint32 {
	if permissions&0o100 != 0 {
		return modeExecutable
	}
	return modeFile
}

type namedEntry struct {
	name string
	entry
}

// tree is one folder's entries in git's order. It is shared, and so never changed.
type tree []namedEntry

// gitOrder sorts a tree as if its name ended with a slash.
func gitOrder(a, b namedEntry) int {
	common := min(len(a.name), len(b.name))
	if order := strings.Compare(a.name[:common], b.name[:common]); order != 0 {
		return order
	}
	next := func(e namedEntry) byte {
		switch {
		case len(e.name) > common:
			return e.name[common]
		case e.mode == modeTree:
			return '/'
		}
		return 0
	}
	return cmp.Compare(next(a), next(b))
}

func (t tree) find(name string) entry {
	for _, mode := range [...]uint32{modeFile, modeTree} {
		if i, ok := slices.BinarySearchFunc(t, namedEntry{name, entry{mode: mode}}, gitOrder); ok {
			return t[i].entry
		}
	}
	return entry{}
}

// parseTree refuses names that would lead out of a checkout or into a .git: an archive's tree is a stranger's.
func parseTree(data string, idSize int) (tree, error) {
	entries := make(tree, 0, len(data)/(idSize+20))
	for data != "" {
		octal, rest, _ := strings.Cut(data, " ")
		name, rest, _ := strings.Cut(rest, "\x00")
		mode, err := strconv.ParseUint(octal, 8, 16)
		if err != nil || len(rest) < idSize {
			return nil, fmt.Errorf("damaged entry %.80q", name)
		}
		if !safeName(name) {
			return nil, fmt.Errorf("the name %q cannot be checked out safely", name)
		}
		e := entry{mode: uint32(mode) & 0o170000, id: oid(rest[:idSize])}
		if !e.isFolder() && e.mode != modeLink {
			e.mode = fileMode(uint32(mode))
		}
		entries, data = append(entries, namedEntry{name, e}), rest[idSize:]
	}
	slices.SortFunc(entries, gitOrder)
	return entries, nil
}

func safeName(name string) bool {
	return name != "" && name != "." && name != ".." && !strings.ContainsAny(name, "/\x00") && !strings.EqualFold(name, ".git")
}

// treeCache keeps parsed trees. It starts afresh when full, for a long run leaves many old ones behind.
type treeCache struct {
	mu      sync.Mutex
	trees   map[oid]tree
	entries int
}

const maxCachedEntries = 100_000

func (c *treeCache) get(id oid) (tree, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	t, ok := c.trees[id]
	return t, ok
}

func (c *treeCache) add(id oid, t tree) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.trees == nil || c.entries > maxCachedEntries {
		c.trees, c.entries = map[oid]tree{}, 0
	}
	c.trees[id] = t
	c.entries += len(t)
}

// tree reads a tree. The empty id gives an empty one.
func (s *store) tree(id oid) (tree, error) {
	if t, ok := s.trees.get(id); ok || id == "" {
		return t, nil
	}
	data, err := s.text(id, "tree")
	if err != nil {
		return nil, err
	}
	t, err := parseTree(data, s.idSize)
	if err != nil {
		return nil, fmt.Errorf("tree %s: %w", id, err)
	}
	s.trees.add(id, t)
	return t, nil
}

// putTree sorts and stores the entries, and keeps the slice.
func (s *store) putTree(entries tree) (oid, error) {
	slices.SortFunc(entries, gitOrder)
	data := make([]byte, 0, len(entries)*(s.idSize+32))
	for _, e := range entries {
		data = append(strconv.AppendUint(data, uint64(e.mode), 8), ' ')
		data = append(append(append(data, e.name...), 0), e.id...)
	}
	id, err := s.putText("tree", string(data))
	if err == nil {
		s.trees.add(id, entries)
	}
	return id, err
}

// find returns the entry at a path. It enters no link and no submodule.
func (s *store) find(root oid, path string) (entry, error) {
	found := entry{modeTree, root}
	for name := range strings.SplitSeq(path, "/") {
		t, err := s.tree(found.subtree())
		if err != nil {
			return entry{}, err
		}
		found = t.find(name)
	}
	return found, nil
}

// root checks an id that a caller gave, so that a wrong one never reads as an empty tree.
func (s *store) root(id string) (oid, error) {
	if len(oidOf(id)) != s.idSize {
		return "", fmt.Errorf("%q is not the id of a tree", id)
	}
	_, err := s.tree(oidOf(id))
	return oidOf(id), err
}

// join returns the path of a name in a folder; the top folder's path is empty.
func join(dir, name string) string {
	if dir == "" {
		return name
	}
	return dir + "/" + name
}
