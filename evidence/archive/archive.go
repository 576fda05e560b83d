// Package archive packs a run folder into one file, and unpacks only what that run's digest vouches for.
//
// An archive is a zstd-compressed tar: a manifest, the event log, and each file that the log pins.
// Reports are left out, for they are derived. Both directions stream.
package archive

import (
	"crypto/sha256"
	"encoding/hex"
	"io"

	"omk-ci/evidence/record"
)

const (
	// Format is the version of the archive's own layout.
	Format = 1
	// BaseFile is the git pack of the base, in a full archive.
	BaseFile = "base.pack"

	manifestFile = "manifest.json"
	maxUnpacked  = 8 << 30
	maxManifest  = 256 << 20
)

// manifest is the first entry, so that a reader knows the size and names of all else before it writes a byte.
type manifest struct {
	Format int           `json:"format"`
	RunID  string        `json:"run_id"`
	Digest string        `json:"digest"`
	Files  []record.File `json:"files"`
}

// Pin describes, under the name, what write writes to w.
func Pin(name string, w io.Writer, write func(io.Writer) error) (record.File, error) {
	sum, size := sha256.New(), new(counter)
	err := write(io.MultiWriter(w, sum, size))
	return record.File{Path: name, SHA256: hex.EncodeToString(sum.Sum(nil)), Size: int64(*size)}, err
}

type counter int64

func (c *counter) Write(p []byte) (int, error) {
	*c += counter(len(p))
	return len(p), nil
}

// pinned lists what the record vouches for, apart from the log itself.
func pinned(rec *record.Record) []record.File {
	files := append([]record.File{}, rec.Files...)
	if rec.BasePack != nil {
		files = append(files, *rec.BasePack)
	}
	return files
}
