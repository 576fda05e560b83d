package worktree

import (
	"encoding/binary"
	"errors"
	"strings"
)

const indexVersion = "DIRC\x00\x00\x00\x02"

// indexWriter builds version 2 of git's index; see gitformat-index(5).
type indexWriter struct {
	objects *store
	data    []byte
	count   uint32
}

// The last field before an entry's name.
const (
	indexNameLength  = 0x0fff
	indexAssumeValid = 0x8000
)

// index returns the index of a commit. Files that the slot holds as the commit has them get their
// stat data, so that git finds them unchanged without reading them.
func (s *Slot) index(head oid) ([]byte, error) {
	root, err := s.repo.treeOf(head)
	if err != nil {
		return nil, err
	}
	s.indexBuffer, err = s.repo.objects.index(s.indexBuffer, root, s.root.children)
	return s.indexBuffer, err
}

// index writes the index of a tree over the buffer.
func (s *store) index(buffer []byte, root oid, onDisk map[string]*node) ([]byte, error) {
	w := indexWriter{objects: s, data: append(buffer[:0], indexVersion+"\x00\x00\x00\x00"...)}
	if err := w.addTree("", root, onDisk); err != nil {
		return nil, err
	}
	binary.BigEndian.PutUint32(w.data[len(indexVersion):], w.count)
	sum := s.newHash()
	sum.Write(w.data)
	return sum.Sum(w.data), nil
}

// parseIndex lists an index that omk-ci or its own git wrote, by whole paths in the order of their bytes.
func (s *store) parseIndex(data []byte) ([]namedEntry, error) {
	const modeAt, idAt, flagsSize = 24, 40, 2
	text, nameAt := string(data), idAt+s.idSize+flagsSize
	if !strings.HasPrefix(text, indexVersion) {
		return nil, errors.New("git wrote an index of another version")
	}
	entries := make([]namedEntry, binary.BigEndian.Uint32(data[len(indexVersion):]))
	at := len(indexVersion) + 4
	for i := range entries {
		name, _, _ := strings.Cut(text[at+nameAt:], "\x00")
		entries[i] = namedEntry{name, entry{binary.BigEndian.Uint32(data[at+modeAt:]), oid(text[at+idAt:][:s.idSize])}}
		at += (nameAt + len(name) + 8) &^ 7
	}
	return entries, nil
}

func (w *indexWriter) addTree(prefix string, id oid, onDisk map[string]*node) error {
	entries, err := w.objects.tree(id)
	var absent node
	for i := 0; err == nil && i < len(entries); i++ {
		e, n := entries[i], onDisk[entries[i].name]
		if n == nil || e.mode != modeTree && n.entry != e.entry {
			n = &absent
		}
		if e.mode == modeTree {
			err = w.addTree(prefix+e.name+"/", e.id, n.children)
		} else {
			w.add(prefix, e, n)
		}
	}
	return err
}

func (w *indexWriter) add(prefix string, e namedEntry, n *node) {
	const second = 1e9
	start, st := len(w.data), n.stamp
	for _, field := range [...]uint32{
		uint32(st.ctime / second), uint32(st.ctime % second), uint32(st.mtime / second), uint32(st.mtime % second),
		0, uint32(st.inode), e.mode, st.uid, st.gid, uint32(st.size),
	} {
		w.data = binary.BigEndian.AppendUint32(w.data, field)
	}
	flags := uint16(min(len(prefix)+len(e.name), indexNameLength))
	if n.lfs {
		flags |= indexAssumeValid // without the filter, git would find that it differs from its pointer
	}
	w.data = binary.BigEndian.AppendUint16(append(w.data, e.id...), flags)
	w.data = append(append(w.data, prefix...), e.name...)
	w.data = append(w.data, make([]byte, 8-(len(w.data)-start)%8)...)
	w.count++
}
