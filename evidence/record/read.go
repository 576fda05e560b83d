package record

import (
	"bufio"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// ErrEmpty says that a log has no whole event.
var ErrEmpty = errors.New("the event log is empty")

// Read folds an event log and checks its hash chain. A torn last line, as a kill leaves it, is not
// part of the log; size counts the bytes before it.
func Read(log io.Reader) (rec *Record, size int64, err error) {
	rec = &Record{}
	lines := bufio.NewReader(log)
	for {
		line, err := lines.ReadBytes('\n')
		switch {
		case errors.Is(err, io.EOF) && rec.events == 0:
			return nil, 0, ErrEmpty
		case errors.Is(err, io.EOF):
			return rec, size, nil
		case err != nil:
			return nil, 0, fmt.Errorf("read the event log: %w", err)
		}
		if _, err := rec.AddLine(line); err != nil {
			return nil, 0, err
		}
		size += int64(len(line))
	}
}

// AddLine folds the next whole line of an event log, its line break included.
func (r *Record) AddLine(line []byte) (Event, error) {
	var e Event
	err := json.Unmarshal(line, &e)
	switch {
	case e.Run != nil && e.Run.Format > Format:
		return e, fmt.Errorf("the run has format %d, and this omk-ci reads up to %d: upgrade omk-ci", e.Run.Format, Format)
	case err != nil:
		return e, fmt.Errorf("line %d of the event log is damaged: %w", r.events+1, err)
	case e.Prev != r.Digest || e.Seq != r.events+1:
		return e, fmt.Errorf("the hash chain breaks at line %d of the event log: it was edited", r.events+1)
	}
	if err := r.Add(e); err != nil {
		return e, err
	}
	sum := sha256.Sum256(line)
	r.Digest = hex.EncodeToString(sum[:])
	return e, nil
}
