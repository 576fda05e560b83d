// Package sample builds runs event by event for the reporters' tests, and compares reports with golden files.
package sample

import (
	"cmp"
	"fmt"
	"slices"
	"testing/fstest"
	"time"

	"omk-ci/evidence/record"
)

// Run is an event stream, what it folds into, and its folder.
type Run struct {
	Name   string
	Record *record.Record
	Events []record.Event
	Files  fstest.MapFS
}

// builder takes events in any order, each at a second of the run.
type builder struct {
	name   string
	events []record.Event
	files  fstest.MapFS
	latest *record.Failure // of the attempt that was added last
	cause  *record.Failure // the first that ended a task or a check
}

func begin(name string, info record.RunInfo) *builder {
	b := &builder{name: name, files: fstest.MapFS{}}
	b.at(0, record.Event{Type: record.RunStarted, Run: &info})
	return b
}

func info(name string) record.RunInfo {
	return record.RunInfo{
		Format: record.Format, Version: "1.0.0", ID: "20270105-093000-4f2a", Name: name, Jobs: 4, Sandboxed: true,
		Base: "9fceb02d0ae598e95dc970b74767f19372d61af8", Archive: record.ArchiveFull,
	}
}

func (b *builder) at(second float64, e record.Event) {
	e.Time = time.Date(2027, 1, 5, 9, 30, 0, 0, time.UTC).Add(time.Duration(second * float64(time.Second)))
	b.events = append(b.events, e)
}

func (b *builder) plan(second float64, tasks ...record.TaskInfo) {
	for i := range tasks {
		if tasks[i].Role == "" {
			tasks[i].Role = "coder"
		}
	}
	b.at(second, record.Event{Type: record.Planned, Plan: &record.Plan{Tasks: tasks}})
}

func (b *builder) store(path, text string) string {
	if text == "" {
		return ""
	}
	b.files[path] = &fstest.MapFile{Data: []byte(text)}
	return path
}

// attempt is a worker's go. It fails by its first failed gate, or else by failure.
type attempt struct {
	task                       string
	number                     int
	from, to                   float64
	tokens                     int64
	summary, transcript, patch string
	file                       string
	gates                      []record.GateResult
	failure                    *record.Failure
	edited                     []string
}

func (b *builder) attempt(a attempt) {
	a.number = max(a.number, 1)
	add := func(second float64, e record.Event) {
		e.Task, e.Attempt = a.task, a.number
		b.at(second, e)
	}
	dir := fmt.Sprintf("workers/%d/", len(b.files))
	work := record.Work{Summary: a.summary, Log: b.store(dir+"worker.log", a.transcript), Patch: b.store(dir+"change.patch", a.patch)}
	if a.file != "" {
		work.Changes = []record.Change{{Path: a.file, Kind: record.Modified}}
	}
	worked := a.to
	for _, gate := range a.gates {
		worked -= gate.Seconds
	}
	add(a.from, record.Event{Type: record.AttemptStarted, Start: &record.AttemptStart{Role: "coder"}})
	if a.tokens > 0 {
		add(a.from, record.Event{Type: record.UsageMetered, Usage: &record.Usage{Input: a.tokens, Cached: a.tokens * 3 / 4, Output: a.tokens / 20}})
	}
	add(worked, record.Event{Type: record.WorkerEnded, Work: &work})
	failure := a.failure
	for _, gate := range a.gates {
		add(a.to, record.Event{Type: record.GateEnded, Gate: &gate})
		failure = firstFailure(failure, a.task, gate)
	}
	add(a.to, record.Event{Type: record.AttemptEnded, Failure: failure, EditedTests: a.edited})
	b.latest = failure
}

func firstFailure(earlier *record.Failure, task string, gate record.GateResult) *record.Failure {
	if earlier != nil || gate.Passed {
		return earlier
	}
	return &record.Failure{Class: gate.Class, Cause: gate.Detail, Task: task, Gate: gate.Label, Log: gate.Log}
}

// last is attempt for the one that ends its task.
func (b *builder) last(a attempt) {
	b.attempt(a)
	status := record.StatusPassed
	if b.latest != nil {
		status, b.cause = record.StatusFailed, cmp.Or(b.cause, b.latest)
	}
	b.endTask(a.to, a.task, status, b.latest)
}

func (b *builder) endTask(second float64, task string, status record.Status, failure *record.Failure) {
	b.at(second, record.Event{Type: record.TaskEnded, Task: task, Status: status, Failure: failure})
}

func (b *builder) check(from, to float64, patch string, gates ...record.GateResult) {
	var failure *record.Failure
	b.at(from, record.Event{Type: record.CheckStarted, Check: &record.CheckStart{Commit: resultCommit, Patch: b.store("logs/final.patch", patch)}})
	for _, gate := range gates {
		b.at(to, record.Event{Type: record.GateEnded, Gate: &gate})
		failure = firstFailure(failure, "", gate)
	}
	b.at(to, record.Event{Type: record.CheckEnded, Failure: failure})
	b.cause = cmp.Or(b.cause, failure)
}

const resultCommit = "e83c5163316f89bfbde7d9ab23ca2e25604af290"

func (b *builder) end(second float64, verdict record.Verdict, branch string, failure *record.Failure) Run {
	end := record.RunEnd{Verdict: verdict}
	if branch != "" {
		end.Commit, end.Branch = resultCommit, "omk/20270105-093000-4f2a/"+branch
	}
	b.at(second, record.Event{Type: record.RunEnded, End: &end, Failure: failure})
	return b.fold()
}

func (b *builder) fold() Run {
	slices.SortStableFunc(b.events, func(x, y record.Event) int { return x.Time.Compare(y.Time) })
	run := Run{Name: b.name, Record: &record.Record{}, Events: b.events, Files: b.files}
	for _, e := range b.events {
		if err := run.Record.Add(e); err != nil {
			panic(fmt.Sprintf("sample %s: %v", b.name, err))
		}
	}
	// Fixed, so that a new field of an event changes no golden file.
	run.Record.Digest = "5d41402abc4b2a76b9719d911017c592a3f1c0de7be84b6f0c2d9e8a7b6c5d4e"
	return run
}
