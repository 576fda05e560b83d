package runner

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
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
		file, err := os.Create(r.basePackPath())
		if err != nil {
			return nil, err
		}
		buffered := bufio.NewWriterSize(file, 256<<10)
		pinned, err := archive.Pin(archive.BaseFile, buffered, func(w io.Writer) error { return r.repo.WriteBase(ctx, r.origin.Commit, w) })
		return &pinned, errors.Join(err, buffered.Flush(), file.Close())
	})
	go pack() //nolint:errcheck // finish asks again, and gets the same result
	return pack
}

func (r *run) basePackPath() string { return filepath.Join(r.scratch, archive.BaseFile) }

func (r *run) writeArchive(rec *record.Record) error {
	if rec.Run.Archive == record.ArchiveNone {
		return nil
	}
	return archive.Pack(r.log.Dir(), rec, r.basePackPath())
}
