package archive

import (
	"archive/tar"
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"omk-ci/evidence/record"
	"omk-ci/evidence/redact"
)

type entry struct {
	tar.Header
	body []byte
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func sample(t testing.TB) []byte {
	dir := t.TempDir()
	log := must(record.OpenLog(dir, redact.New(), nil))
	log.Append(record.Event{Type: record.RunStarted, Run: &record.RunInfo{Format: record.Format, ID: "r"}})
	log.Save("logs/a/1.log", "FAIL")
	log.Append(record.Event{Type: record.RunEnded, End: &record.RunEnd{Verdict: record.VerdictFail}})
	if err := errors.Join(log.Close(), Pack(dir, log.Record(), "")); err != nil {
		t.Fatal(err)
	}
	return must(os.ReadFile(filepath.Join(dir, record.ArchiveFile)))
}

// repack returns the archive with its entries edited: the manifest, the events and the log.
func repack(packed []byte, edit func([]entry) []entry) []byte {
	var entries []entry
	reader := tar.NewReader(bytes.NewReader(must(must(zstd.NewReader(nil)).DecodeAll(packed, nil))))
	for header, err := reader.Next(); err == nil; header, err = reader.Next() {
		entries = append(entries, entry{*header, must(io.ReadAll(reader))})
	}
	var plain bytes.Buffer
	writer := tar.NewWriter(&plain)
	for _, e := range edit(entries) {
		e.Size = int64(len(e.body))
		must(0, writer.WriteHeader(&e.Header))
		must(writer.Write(e.body))
	}
	must(0, writer.Close())
	return must(zstd.NewWriter(nil)).EncodeAll(plain.Bytes(), nil)
}

func replacing(index int, old, with string) func([]entry) []entry {
	return func(entries []entry) []entry {
		entries[index].body = bytes.Replace(entries[index].body, []byte(old), []byte(with), 1)
		return entries
	}
}

func adding(header tar.Header) func([]entry) []entry {
	return func(entries []entry) []entry { return append(entries, entry{Header: header}) }
}

func TestUnpackGivesBackWhatWasPacked(t *testing.T) {
	dir := t.TempDir()
	rec, err := unpack(bytes.NewReader(sample(t)), dir)
	if err != nil || rec.Verdict != record.VerdictFail || record.Tail(os.DirFS(dir), "logs/a/1.log") != "FAIL" {
		t.Errorf("got %+v, %v", rec, err)
	}
}

func TestUnpackRefusesWithTheCause(t *testing.T) {
	packed := sample(t)
	hashOf := func(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }
	for name, test := range map[string]struct {
		archive []byte
		want    string
	}{
		"cut":           {packed[:len(packed)/2], "unexpected EOF"},
		"no checksum":   {packed[:len(packed)-2], "unexpected EOF"},
		"not zstd":      {[]byte("PK\x03\x04 and so on"), "no .tar.zst"},
		"foreign":       {repack(packed, func(e []entry) []entry { return e[1:] }), "did not write it"},
		"edited log":    {repack(packed, replacing(2, "FAIL", "PASS")), "logs/a/1.log does not have its recorded hash"},
		"edited events": {repack(packed, replacing(1, "fail", "pass")), "events.jsonl does not have its recorded hash"},
		"edited with its manifest": {repack(packed, func(e []entry) []entry {
			return replacing(0, hashOf("FAIL"), hashOf("PASS"))(replacing(2, "FAIL", "PASS")(e))
		}), "not those that its event log pins"},
		"missing file":    {repack(packed, func(e []entry) []entry { return e[:2] }), "is missing"},
		"repeated file":   {repack(packed, func(e []entry) []entry { return append(e, e[2]) }), "does not list"},
		"newer format":    {repack(packed, replacing(0, `"format": 1`, `"format": 2`)), "upgrade"},
		"too large":       {repack(packed, replacing(0, `"size": 4`+"\n", `"size": 9000000000`)), "8 GB"},
		"escaping name":   {repack(packed, replacing(0, "logs/a/1.log", "logs/../../x")), "no file of a run"},
		"escaping entry":  {repack(packed, adding(tar.Header{Name: "../x"})), "leaves"},
		"link":            {repack(packed, adding(tar.Header{Name: "logs/l", Typeflag: tar.TypeSymlink, Linkname: "/"})), "link"},
		"unlisted report": {repack(packed, adding(tar.Header{Name: "summary.md"})), "does not list"},
	} {
		t.Run(name, func(t *testing.T) {
			outside := t.TempDir()
			_, err := unpack(bytes.NewReader(test.archive), filepath.Join(outside, "in"))
			if err == nil || !strings.Contains(err.Error(), test.want) {
				t.Errorf("got %v, want %q", err, test.want)
			}
			if slices.ContainsFunc(must(os.ReadDir(outside)), func(e os.DirEntry) bool { return e.Name() != "in" }) {
				t.Error("it wrote outside its folder")
			}
		})
	}
}

func FuzzManifest(f *testing.F) {
	packed := sample(f)
	f.Add([]byte(`{"format": 1, "files": []}`))
	f.Add([]byte(`{"format": 1, "files": [{"path": "events.jsonl", "size": -1}]}`))
	f.Fuzz(func(t *testing.T, manifest []byte) {
		forged := repack(packed, func(e []entry) []entry { e[0].body = manifest; return e })
		if rec, err := unpack(bytes.NewReader(forged), t.TempDir()); err == nil && rec.Verdict != record.VerdictFail {
			t.Error("a manifest changed the verdict")
		}
	})
}
