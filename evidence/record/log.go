package record

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"omk-ci/evidence/redact"
)

// Observer sees each event right after the fold, under the log's lock.
type Observer func(Event, *Record)

// Log appends to the event log of a run folder, and stores the files that its events pin.
// It is safe for concurrent use. After a failed write it takes no more events, and Err says why.
type Log struct {
	dir      string
	redactor *redact.Redactor
	observe  Observer

	mu      sync.Mutex
	file    *os.File
	rec     *Record
	pending []File
	err     error

	undecided int64 // the length of the file without the ending
}

// OpenLog goes on with the log in dir, or starts it. A torn last line is cut off.
func OpenLog(dir string, redactor *redact.Redactor, observe Observer) (*Log, error) {
	file, err := os.OpenFile(filepath.Join(dir, EventsFile), os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return nil, err
	}
	l := &Log{dir: dir, redactor: redactor, observe: observe, file: file}
	if err := l.rewind(math.MaxInt64); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return l, nil
}

// rewind keeps the whole lines among the file's first bytes, and folds them.
func (l *Log) rewind(keep int64) error {
	rec, size, err := Read(io.NewSectionReader(l.file, 0, keep))
	if errors.Is(err, ErrEmpty) {
		rec, err = &Record{}, nil
	}
	if err != nil {
		return err
	}
	l.rec, l.undecided, l.pending, l.err = rec, size, nil, nil
	return l.file.Truncate(size)
}

// Withdraw takes back the ending that was just appended, and any line that a failed write tore.
// It needs no free space, so a full disk cannot leave a verdict that the run did not end with.
func (l *Log) Withdraw() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.rewind(l.undecided)
}

// Dir is the run folder.
func (l *Log) Dir() string { return l.dir }

// Append stamps, redacts, chains and writes the event.
func (l *Log) Append(e Event) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.err != nil {
		return
	}
	e = e.mapText(l.redactor.String)
	e.Seq, e.Prev, e.Time = l.rec.events+1, l.rec.Digest, time.Now().UTC()
	e.Files, l.pending = l.pending, nil
	if e, l.err = l.write(e); l.err == nil && l.observe != nil {
		l.observe(e, l.rec)
	}
}

// write folds the bytes that it wrote, so the live record is the one that any reader gets.
func (l *Log) write(e Event) (Event, error) {
	line, err := json.Marshal(e)
	if err != nil {
		return e, err
	}
	line = append(line, '\n')
	if _, err := l.file.Write(line); err != nil {
		return e, fmt.Errorf("write the event log: %w", err)
	}
	if e.Type != RunEnded {
		l.undecided += int64(len(line))
	}
	return l.rec.AddLine(line)
}

// Note adds something that every report must say beside the verdict.
func (l *Log) Note(format string, args ...any) {
	l.Append(Event{Type: Noted, Note: fmt.Sprintf(format, args...)})
}

// Attempts counts the attempts that a task has started.
func (l *Log) Attempts(id string) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	if task := l.rec.Task(id); task != nil {
		return len(task.Attempts)
	}
	return 0
}

// Record returns the fold so far. Read it only while nothing appends.
func (l *Log) Record() *Record { return l.rec }

// Err returns the first write that failed.
func (l *Log) Err() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.err
}

// Close returns the first write that failed, if any.
func (l *Log) Close() error { return errors.Join(l.Err(), l.file.Close()) }

// mapText returns a copy in which f has seen every field that can hold a worker's, a test's or a user's words.
func (e Event) mapText(f func(string) string) Event {
	e.Note = f(e.Note)
	e.Run = edited(e.Run, func(run *RunInfo) { run.Name, run.Goal = f(run.Name), f(run.Goal) })
	e.Work = edited(e.Work, func(work *Work) { work.Summary = f(work.Summary) })
	e.Failure = edited(e.Failure, func(failure *Failure) { failure.Cause, failure.Gate = f(failure.Cause), f(failure.Gate) })
	e.Plan = edited(e.Plan, func(plan *Plan) {
		plan.Tasks = editedAll(plan.Tasks, func(task *TaskInfo) { task.Title = f(task.Title) })
	})
	e.Gate = edited(e.Gate, func(gate *GateResult) {
		gate.Label, gate.Detail = f(gate.Label), f(gate.Detail)
		gate.Findings = editedAll(gate.Findings, func(finding *string) { *finding = f(*finding) })
		gate.FailedTests = editedAll(gate.FailedTests, func(test *TestFailure) {
			test.Name, test.File, test.Message = f(test.Name), f(test.File), f(test.Message)
		})
	})
	return e
}

func edited[T any](value *T, edit func(*T)) *T {
	if value == nil {
		return nil
	}
	clone := *value
	edit(&clone)
	return &clone
}

func editedAll[T any](values []T, edit func(*T)) []T {
	values = slices.Clone(values)
	for i := range values {
		edit(&values[i])
	}
	return values
}
