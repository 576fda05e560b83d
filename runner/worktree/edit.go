package worktree

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
)

// edits maps paths to their new entries. An absent entry removes the path.
type edits map[string]entry

// Overlay gives each path the content that fromTree has there, or removes it if there is none.
func (r *Repo) Overlay(_ context.Context, ontoTree, fromTree string, paths []string) (string, error) {
	onto, ontoErr := r.objects.root(ontoTree)
	from, fromErr := r.objects.root(fromTree)
	err := errors.Join(ontoErr, fromErr)
	if err != nil {
		return "", err
	}
	wanted := edits{}
	for _, name := range paths {
		name = path.Clean(name)
		if wanted[name], err = r.objects.find(from, name); err != nil {
			return "", err
		}
	}
	id, err := r.objects.edit(onto, wanted)
	return id.String(), err
}

// WriteFiles puts regular files into a tree. One that was executable stays so.
func (r *Repo) WriteFiles(_ context.Context, ontoTree string, files map[string][]byte) (string, error) {
	onto, err := r.objects.root(ontoTree)
	if err != nil {
		return "", err
	}
	wanted := edits{}
	for name, content := range files {
		name = path.Clean(name)
		old, findErr := r.objects.find(onto, name)
		id, putErr := r.objects.putText("blob", string(content))
		if err := errors.Join(findErr, putErr); err != nil {
			return "", err
		}
		wanted[name] = entry{fileMode(old.mode), id}
	}
	id, err := r.objects.edit(onto, wanted)
	return id.String(), err
}

// rebuild returns fromTree with those of the changes towards toTree that keep accepts.
func (r *Repo) rebuild(fromTree, toTree string, keep func(change) (bool, error)) (string, error) {
	changes, err := r.changes(fromTree, toTree)
	if err != nil {
		return "", err
	}
	wanted := edits{}
	for _, c := range changes {
		if ok, err := keep(c); err != nil {
			return "", err
		} else if ok {
			wanted[c.path] = c.to
		}
	}
	id, err := r.objects.edit(oidOf(fromTree), wanted)
	return id.String(), err
}

// edit returns the tree with the edits made. A folder that they leave empty goes away.
func (s *store) edit(root oid, wanted edits) (oid, error) {
	if len(wanted) == 0 {
		return root, nil
	}
	entries, err := s.edited(root, wanted)
	if err != nil {
		return "", err
	}
	return s.putTree(entries)
}

func (s *store) edited(id oid, wanted edits) (tree, error) {
	old, err := s.tree(id)
	if err != nil {
		return nil, err
	}
	here, below := edits{}, map[string]edits{}
	for path, e := range wanted {
		name, rest, nested := strings.Cut(path, "/")
		switch {
		case !safeName(name):
			return nil, fmt.Errorf("a tree cannot hold the path %q", path)
		case !nested:
			here[name] = e
		case below[name] == nil:
			below[name] = edits{rest: e}
		default:
			below[name][rest] = e
		}
	}
	for name, inner := range below {
		current, ok := here[name]
		if !ok {
			current = old.find(name)
		}
		if here[name], err = s.editFolder(current, inner); err != nil {
			return nil, fmt.Errorf("in %s: %w", name, err)
		}
	}
	entries := slices.DeleteFunc(slices.Clone(old), func(e namedEntry) bool { _, ok := here[e.name]; return ok })
	for _, name := range slices.Sorted(maps.Keys(here)) {
		if here[name].exists() {
			entries = append(entries, namedEntry{name, here[name]})
		}
	}
	return entries, nil
}

// editFolder makes edits below current. If that is a file, it gives way only to something added.
func (s *store) editFolder(current entry, wanted edits) (entry, error) {
	entries, err := s.edited(current.subtree(), wanted)
	switch {
	case err != nil || len(entries) == 0 && current.mode == modeTree:
		return entry{}, err
	case len(entries) == 0:
		return current, nil
	case current.mode == modeSubmodule:
		return entry{}, errors.New("cannot write inside a submodule")
	}
	id, err := s.putTree(entries)
	return entry{modeTree, id}, err
}
