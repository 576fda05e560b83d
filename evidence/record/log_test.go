package record

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"omk-ci/evidence/redact"
)

func openTestLog(t testing.TB, dir string) *Log {
	t.Helper()
	log, err := OpenLog(dir, redact.New("hunter2-hunter2"), nil)
	if err != nil {
		t.Fatal(err)
	}
	return log
}

func sampleLog(t testing.TB) (dir string, events []byte) {
	t.Helper()
	dir = t.TempDir()
	log := openTestLog(t, dir)
	log.Append(Event{Type: RunStarted, Run: &RunInfo{Format: Format, ID: "r"}})
	log.Append(Event{Type: Planned, Plan: &Plan{Tasks: []TaskInfo{{ID: "a"}}}})
	log.Append(Event{Type: AttemptStarted, Task: "a", Attempt: 1, Start: &AttemptStart{}})
	log.Append(Event{Type: WorkerEnded, Task: "a", Attempt: 1, Work: &Work{Summary: "it is hunter2-hunter2", Log: log.Save("logs/a/1.log", "hunter2-hunter2")}})
	events, err := os.ReadFile(filepath.Join(dir, EventsFile))
	if err = errors.Join(err, log.Close()); err != nil {
		t.Fatal(err)
	}
	return dir, events
}

func TestSecretsAreGoneBeforeAnythingIsStored(t *testing.T) {
	dir, events := sampleLog(t)
	if stored := string(events) + Tail(os.DirFS(dir), "logs/a/1.log"); strings.Contains(stored, "hunter2") {
		t.Errorf("the secret was stored:\n%s", stored)
	}
}

func TestATornLineIsCutAndTheLogGoesOn(t *testing.T) {
	dir, events := sampleLog(t)
	if err := os.WriteFile(filepath.Join(dir, EventsFile), events[:len(events)-20], 0o644); err != nil {
		t.Fatal(err)
	}
	log := openTestLog(t, dir)
	log.Note("on again")
	if name := log.Save("logs/a/1.log", "again"); name != "logs/a/1.2.log" {
		t.Errorf("a second file of one name is %s", name)
	}
	rec, err := Load(dir)
	if err != nil || rec.Digest != log.Record().Digest || len(rec.Notes) != 1 || rec.Verdict != VerdictInterrupted {
		t.Errorf("loaded %+v, %v", rec, err)
	}
}

func TestEveryEditChangesTheDigestOrBreaksTheChain(t *testing.T) {
	_, events := sampleLog(t)
	whole, _, _ := Read(bytes.NewReader(events))
	for i := range events {
		edited := bytes.Clone(events)
		edited[i] ^= 1
		if rec, _, err := Read(bytes.NewReader(edited)); err == nil && rec.Digest == whole.Digest {
			t.Fatalf("an edit of byte %d went unnoticed", i)
		}
	}
}

func TestANewerFormatAsksForAnUpgrade(t *testing.T) {
	_, _, err := Read(strings.NewReader(`{"seq":1,"type":"run_started","run":{"format":99}}` + "\n"))
	if err == nil || !strings.Contains(err.Error(), "upgrade") {
		t.Errorf("got %v", err)
	}
}

func TestClipKeepsBothEndsHoweverTheOutputIsCut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const keep = 8
		var kept, all bytes.Buffer
		c := &clip{w: &kept, keep: keep}
		for _, piece := range rapid.SliceOf(rapid.SliceOfN(rapid.Byte(), 0, 30)).Draw(t, "pieces") {
			all.Write(piece)
			_, _ = c.Write(piece) // a buffer takes everything
		}
		want := all.String()
		if dropped := len(want) - 2*keep; dropped > 0 {
			want = fmt.Sprintf("%s\n[omk-ci dropped %d bytes here]\n%s", want[:keep], dropped, want[len(want)-keep:])
		}
		if err := c.Close(); err != nil || kept.String() != want {
			t.Fatalf("kept %q, want %q (%v)", &kept, want, err)
		}
	})
}

func FuzzAddLine(f *testing.F) {
	_, events := sampleLog(f)
	f.Add([]byte(`"type":"gate_ended","task":"a","attempt":1,"gate":{}}`))
	f.Add([]byte(`"type":"merged","task":"a","attempt":7,"merge":{}}`))
	f.Fuzz(func(t *testing.T, fields []byte) {
		rec, _, _ := Read(bytes.NewReader(events))
		if _, err := rec.AddLine(fmt.Appendf(nil, `{"seq":5,"prev":%q,%s`+"\n", rec.Digest, fields)); err == nil && rec.State("").RunID != rec.Run.ID {
			t.Error("the state is not the record's")
		}
	})
}
