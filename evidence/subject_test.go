package evidence_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"omk-ci/evidence"
	"omk-ci/evidence/record"
)

// tree maps a path to its content. In a change, "" deletes the file.
type tree map[string]string

// scene is a base and a change, whose commands run for real in temporary folders.
type scene struct {
	evidence.Subject
	log      strings.Builder
	baseRuns atomic.Int32
}

func newScene(t *testing.T, base, change tree) *scene {
	s := &scene{}
	after := tree{}
	maps.Copy(after, base)
	for _, name := range slices.Sorted(maps.Keys(change)) {
		kind := record.Modified
		switch after[name] = change[name]; {
		case change[name] == "":
			kind = record.Deleted
			delete(after, name)
		case base[name] == "":
			kind = record.Added
		}
		s.Changes = append(s.Changes, record.Change{Path: name, Kind: kind})
	}
	s.Base, s.Change = side(t, base, &s.baseRuns), side(t, after, &atomic.Int32{})
	s.Log, s.Baselines = &s.log, &evidence.Baselines{}
	return s
}

// expect checks the verdict, and that the detail holds a text.
func (s *scene) expect(t *testing.T, gate evidence.Gate, passed bool, detail string) record.Outcome {
	t.Helper()
	if err := gate.Validate(); err != nil {
		t.Fatal(err)
	}
	outcome, err := gate.Check(t.Context(), s.Subject)
	if err != nil || outcome.Passed != passed || !strings.Contains(outcome.Detail, detail) {
		t.Fatalf("%s gave %+v, %v; want passed=%v with %q\n%s", gate.Label(), outcome, err, passed, detail, &s.log)
	}
	return outcome
}

func side(t *testing.T, content tree, opened *atomic.Int32) evidence.Side {
	files := fstest.MapFS{}
	for name, text := range content {
		files[name] = &fstest.MapFile{Data: []byte(text), Mode: 0o755}
		if target, isLink := strings.CutPrefix(text, "-> "); isLink {
			files[name] = &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
		}
	}
	return evidence.Side{ID: fmt.Sprint(content), Files: files, Open: func(context.Context) (evidence.Workspace, error) {
		opened.Add(1)
		w := workspace{dir: t.TempDir(), temp: t.TempDir()}
		return w, os.CopyFS(w.dir, files)
	}}
}

type workspace struct{ dir, temp string }

func (w workspace) Dir() string             { return w.dir }
func (w workspace) Temp() string            { return w.temp }
func (workspace) Getenv(name string) string { return os.Getenv(name) }
func (workspace) Close() error              { return nil }

func (w workspace) Run(ctx context.Context, command evidence.Command) (evidence.Exit, error) {
	ctx, cancel := context.WithTimeout(ctx, command.Timeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, command.Argv[0], command.Argv[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = w.dir, command.Stdout, command.Stderr, time.Second
	cmd.Env = append(cmd.Environ(), command.Env...)
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		return evidence.Exit{}, err
	}
	return evidence.Exit{Code: cmd.ProcessState.ExitCode(), TimedOut: ctx.Err() != nil}, nil
}

func command(text string) evidence.Gate {
	return evidence.Gate{Type: evidence.CommandPass, Command: text}
}

// needs skips the test where a toolchain is missing, but not in CI.
func needs(t *testing.T, argv ...string) {
	t.Helper()
	if err := exec.Command(argv[0], argv[1:]...).Run(); err != nil && os.Getenv("CI") == "true" {
		t.Fatalf("%v: %v", argv, err)
	} else if err != nil {
		t.Skipf("%v: %v", argv, err)
	}
}
