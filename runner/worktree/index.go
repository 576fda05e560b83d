package worktree

import "encoding/binary"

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
	w := indexWriter{objects: s.repo.objects, data: append(s.indexBuffer[:0], "DIRC\x00\x00\x00\x02\x00\x00\x00\x00"...)}
	if err := w.addTree("", root, s.root.children); err != nil {
		return nil, err
	}
	binary.BigEndian.PutUint32(w.data[8:], w.count)
	sum := s.repo.objects.newHash()
	sum.Write(w.data)
	s.indexBuffer = sum.Sum(w.data)
	return s.indexBuffer, nil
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
