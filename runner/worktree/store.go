package worktree

import (
	"bufio"
	"compress/zlib"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
)

// oid is an object id in its raw bytes. The empty one names nothing.
type oid string

// oidOf returns the empty id for text that is not a full id.
func oidOf(text string) oid {
	raw, err := hex.DecodeString(text)
	if err != nil || len(raw) != sha1.Size && len(raw) != sha256.Size {
		return ""
	}
	return oid(raw)
}

func (id oid) String() string { return hex.EncodeToString([]byte(id)) }

// object is where an object's content lies in the spool. Its kind is empty if git lacks it.
type object struct {
	kind         string
	spool        *os.File
	offset, size int64
}

func (o object) open() *io.SectionReader { return io.NewSectionReader(o.spool, o.offset, o.size) }

func (o object) header() string { return o.kind + " " + strconv.FormatInt(o.size, 10) + "\x00" }

func (o object) text() (string, error) {
	var text strings.Builder
	text.Grow(int(o.size))
	err := copyAll(&text, o.open())
	return text.String(), err
}

// store reads and writes git objects. Each one that passes through is kept unpacked in one spool
// file, so that git inflates it once for all slots, and no content has to stay in memory.
type store struct {
	dir    string
	idSize int
	reader *server
	spool  *os.File
	end    atomic.Int64
	known  sync.Map   // oid to object
	fetch  sync.Mutex // slots that fill at once wait for each other's objects
	trees  treeCache
}

func newStore(g git, dir string, idSize int) (*store, error) {
	spool, err := os.CreateTemp(g.dir, "spool")
	if err != nil {
		return nil, err
	}
	return &store{dir: dir, idSize: idSize, spool: spool, reader: &server{git: g, args: []string{"cat-file", "--batch"}}}, nil
}

func (s *store) close() {
	s.reader.close()
	s.spool.Close() // scratch data: nothing is lost
}

func (s *store) newHash() hash.Hash {
	if s.idSize == sha256.Size {
		return sha256.New()
	}
	return sha1.New()
}

func (s *store) lookup(id oid) object {
	found, _ := s.known.Load(id)
	o, _ := found.(object)
	return o
}

func (s *store) has(id oid) (bool, error) {
	err := s.load(id)
	return s.lookup(id).kind != "", err
}

func (s *store) get(id oid, kind string) (object, error) {
	if err := s.load(id); err != nil {
		return object{}, err
	}
	o := s.lookup(id)
	if o.kind != kind {
		return object{}, fmt.Errorf("the repository has no %s %q", kind, id)
	}
	return o, nil
}

func (s *store) text(id oid, kind string) (string, error) {
	o, err := s.get(id, kind)
	if err != nil {
		return "", err
	}
	return o.text()
}

// load brings objects into the spool, many in one exchange with git.
func (s *store) load(ids ...oid) error {
	spooled := func(id oid) bool { return s.lookup(id).kind != "" }
	if ids = slices.DeleteFunc(ids, spooled); len(ids) == 0 {
		return nil
	}
	s.fetch.Lock()
	defer s.fetch.Unlock()
	for batch := range slices.Chunk(slices.DeleteFunc(ids, spooled), 60) { // one page: the least that a pipe holds
		var request strings.Builder
		for _, id := range batch {
			request.WriteString(id.String() + "\n")
		}
		err := s.reader.ask(context.Background(), request.String(), func(answers *bufio.Reader) error {
			for _, id := range batch {
				if err := s.receive(id, answers); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// receive reads "ID KIND SIZE", the content and a newline, or else "ID missing".
func (s *store) receive(id oid, answers *bufio.Reader) error {
	line, err := answers.ReadString('\n')
	fields := strings.Fields(line)
	if err != nil || len(fields) != 3 {
		return err
	}
	size, err := strconv.ParseInt(fields[2], 10, 64)
	if err != nil {
		return err
	}
	o := s.reserve(fields[1], size)
	if err := o.fill(answers); err != nil {
		return err
	}
	s.known.Store(id, o)
	_, err = answers.Discard(1)
	return err
}

func (s *store) reserve(kind string, size int64) object {
	return object{kind: kind, spool: s.spool, offset: s.end.Add(size) - size, size: size}
}

func (o object) fill(content io.Reader) error {
	limited := &io.LimitedReader{R: content, N: o.size}
	if err := copyAll(io.NewOffsetWriter(o.spool, o.offset), limited); err != nil || limited.N == 0 {
		return err
	}
	return io.ErrUnexpectedEOF
}

// put stores an object and returns its id.
func (s *store) put(kind string, size int64, content io.Reader) (oid, error) {
	o, sum := s.reserve(kind, size), s.newHash()
	sum.Write([]byte(o.header()))
	if err := o.fill(io.TeeReader(content, sum)); err != nil {
		return "", err
	}
	id := oid(sum.Sum(nil))
	if s.lookup(id).kind != "" {
		return id, nil
	}
	if err := writeLoose(s.dir, id, o); err != nil {
		return "", err
	}
	s.known.Store(id, o)
	return id, nil
}

func (s *store) putText(kind, content string) (oid, error) {
	return s.put(kind, int64(len(content)), strings.NewReader(content))
}

// looseWriter is pooled, for a new one is most of a megabyte.
type looseWriter struct {
	file   *bufio.Writer
	framed *zlib.Writer
}

var looseWriters = sync.Pool{New: func() any {
	framed, _ := zlib.NewWriterLevel(nil, zlib.NoCompression) // the object lasts for one run; the level is valid
	return &looseWriter{file: bufio.NewWriterSize(nil, bufferSize), framed: framed}
}}

// writeLoose writes an object into an object folder, where git sees it whole or not at all.
func writeLoose(dir string, id oid, o object) error {
	name := id.String()
	dir = filepath.Join(dir, name[:2])
	if err := os.Mkdir(dir, 0o755); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	file, err := os.CreateTemp(dir, "tmp_obj_")
	if err != nil {
		return err
	}
	w := looseWriters.Get().(*looseWriter)
	defer looseWriters.Put(w)
	w.file.Reset(file)
	w.framed.Reset(w.file)
	_, err = io.WriteString(w.framed, o.header())
	if err := errors.Join(err, copyAll(w.framed, o.open()), w.framed.Close(), w.file.Flush(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), filepath.Join(dir, name[2:]))
}
