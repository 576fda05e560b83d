package archive

import (
	"archive/tar"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/klauspost/compress/zstd"

	"omk-ci/evidence/record"
)

const tarBlock = 512

// frame compresses what write writes as one zstd frame. Frames that follow each other read as one stream.
func frame(w io.Writer, write func(io.Writer) error) error {
	// A small window, for most bytes are a git pack that is compressed already.
	compressor, err := zstd.NewWriter(w, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(1<<20), zstd.WithEncoderConcurrency(1))
	if err != nil {
		return err
	}
	return errors.Join(write(compressor), compressor.Close())
}

// CompressBase stores the git pack that write writes at path, ready for Pack to copy. The base is most of
// an archive, and this way it is compressed while the run goes on.
func CompressBase(path string, write func(io.Writer) error) (base record.File, err error) {
	file, err := os.Create(path)
	if err != nil {
		return base, err
	}
	err = frame(file, func(w io.Writer) (err error) {
		base, err = Pin(BaseFile, w, write)
		return err
	})
	return base, errors.Join(err, file.Close())
}

// Pack writes the archive of the ended run into its folder. base is where CompressBase stored rec.BasePack.
func Pack(dir string, rec *record.Record, base string) (err error) {
	target := filepath.Join(dir, record.ArchiveFile)
	if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
		return err
	}
	file, err := os.Create(target + ".part")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name()) //nolint:errcheck // gone already, unless packing failed
	if err := errors.Join(writeArchive(file, dir, rec, base), file.Close()); err != nil {
		return fmt.Errorf("write the archive: %w", err)
	}
	return os.Rename(file.Name(), target)
}

func writeArchive(file *os.File, dir string, rec *record.Record, base string) error {
	if err := frame(file, func(w io.Writer) error { return writeEntries(tar.NewWriter(w), dir, rec) }); err != nil || rec.BasePack == nil {
		return err
	}
	compressed, err := os.Open(base)
	if err != nil {
		return err
	}
	defer compressed.Close()
	if _, err := io.Copy(file, compressed); err != nil {
		return err
	}
	// Zeros fill the base's last block, and two more blocks end the tar.
	return frame(file, func(w io.Writer) error {
		_, err := w.Write(make([]byte, -rec.BasePack.Size&(tarBlock-1)+2*tarBlock))
		return err
	})
}

// writeEntries writes the whole tar or, if there is a base, all up to that last entry's content.
func writeEntries(entries *tar.Writer, dir string, rec *record.Record) error {
	buffer := make([]byte, 128<<10)
	copyFile := func(name string, w io.Writer) error {
		file, err := os.Open(filepath.Join(dir, name))
		if err != nil {
			return err
		}
		defer file.Close()
		_, err = io.CopyBuffer(w, struct{ io.Reader }{file}, buffer) // hides WriteTo, which allocates for each file
		return err
	}
	start := func(name string, size int64) error {
		return entries.WriteHeader(&tar.Header{Name: name, Size: size, Mode: 0o644, ModTime: rec.Updated})
	}
	events, err := Pin(record.EventsFile, io.Discard, func(w io.Writer) error { return copyFile(record.EventsFile, w) })
	if err != nil {
		return err
	}
	list := manifest{Format: Format, RunID: rec.Run.ID, Digest: rec.Digest, Files: append([]record.File{events}, pinned(rec)...)}
	text, err := json.MarshalIndent(list, "", " ")
	if err != nil {
		return err
	}
	if err := start(manifestFile, int64(len(text))); err != nil {
		return err
	}
	if _, err := entries.Write(text); err != nil {
		return err
	}
	for _, file := range list.Files {
		if err := start(file.Path, file.Size); err != nil || file.Path == BaseFile {
			return err
		}
		if err := copyFile(file.Path, entries); err != nil {
			return err
		}
	}
	return entries.Close()
}
