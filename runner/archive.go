package runner

import (
	"context"
	"io"
	"path/filepath"
	"sync"

	"omk-ci/evidence/archive"
	"omk-ci/evidence/record"
)

// startBasePack packs the base while the tasks run. The function that it returns waits for that.
func (r *run) startBasePack(ctx context.Context) func() (*record.File, error) {
	if r.info.Archive != record.ArchiveFull {
		return func() (*record.File, error) { return nil, nil }
	}
	pack := sync.OnceValues(func() (*record.File, error) {
		pinned, err := archive.CompressBase(r.basePackPath(), func(w io.Writer) error { return r.repo.WriteBase(ctx, r.origin.Commit, w) })
		return &pinned, err
	})
	go pack() //nolint:errcheck // finish asks again, and gets the same result
	return pack
}

func (r *run) basePackPath() string { return filepath.Join(r.scratch, archive.BaseFile+".zst") }

func (r *run) writeArchive(rec *record.Record) error {
	if rec.Run.Archive == record.ArchiveNone {
		return nil
	}
	return archive.Pack(r.log.Dir(), rec, r.basePackPath())
}
