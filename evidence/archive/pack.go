package archive

import (
	"archive/tar"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/klauspost/compress/zstd"

	"omk-ci/evidence/record"
)

// Pack writes the archive of the ended run into its folder. basePack is the file that rec.BasePack pins.
func Pack(dir string, rec *record.Record, basePack string) (err error) {
	target := filepath.Join(dir, record.ArchiveFile)
	if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
		return err
	}
	file, err := os.Create(target + ".part")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name()) //nolint:errcheck // gone already, unless packing failed
	// A small window, for most bytes are a git pack that is compressed already.
	compressor, err := zstd.NewWriter(file, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(1<<20), zstd.WithEncoderConcurrency(1))
	if err != nil {
		return errors.Join(err, file.Close())
	}
	entries := tar.NewWriter(compressor)
	if err := errors.Join(writeEntries(entries, dir, rec, basePack), entries.Close(), compressor.Close(), file.Close()); err != nil {
		return fmt.Errorf("write the archive: %w", err)
	}
	return os.Rename(file.Name(), target)
}

func writeEntries(entries *tar.Writer, dir string, rec *record.Record, basePack string) error {
	buffer := make([]byte, 128<<10)
	copyFile := func(name string) func(io.Writer) error {
		return func(w io.Writer) error {
			path := filepath.Join(dir, name)
			if name == BaseFile {
				path = basePack
			}
			file, err := os.Open(path)
			if err != nil {
				return err
			}
			defer file.Close()
			_, err = io.CopyBuffer(w, struct{ io.Reader }{file}, buffer) // hides WriteTo, which allocates for each file
			return err
		}
	}
	events, err := Pin(record.EventsFile, io.Discard, copyFile(record.EventsFile))
	if err != nil {
		return err
	}
	list := manifest{Format: Format, RunID: rec.Run.ID, Digest: rec.Digest, Files: append([]record.File{events}, pinned(rec)...)}
	text, err := json.MarshalIndent(list, "", " ")
	if err != nil {
		return err
	}
	add := func(name string, size int64, write func(io.Writer) error) error {
		if err := entries.WriteHeader(&tar.Header{Name: name, Size: size, Mode: 0o644, ModTime: rec.Updated}); err != nil {
			return err
		}
		return write(entries)
	}
	err = add(manifestFile, int64(len(text)), func(w io.Writer) error {
		_, err := bytes.NewReader(text).WriteTo(w)
		return err
	})
	for _, file := range list.Files {
		if err != nil {
			break
		}
		err = add(file.Path, file.Size, copyFile(file.Path))
	}
	return err
}
