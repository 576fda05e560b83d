package archive

import (
	"archive/tar"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/klauspost/compress/zstd"

	"omk-ci/evidence/record"
)

// Unpack checks the archive and writes its files into the empty folder dir. It writes nowhere else.
func Unpack(archive, dir string) (*record.Record, error) {
	file, err := os.OpenFile(archive, os.O_RDONLY|syscall.O_NONBLOCK, 0) // a pipe with no writer is empty
	if err != nil {
		return nil, err
	}
	defer file.Close()
	rec, err := unpack(file, dir)
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) {
		return nil, record.Preflightf("no room to unpack %s: %v", archive, err)
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("it is cut short: download or copy it again")
	}
	if err != nil {
		return nil, fmt.Errorf("%s is not a sound omk-ci archive: %w", archive, err)
	}
	return rec, nil
}

func unpack(compressed io.Reader, dir string) (*record.Record, error) {
	stream, err := zstd.NewReader(compressed, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(128<<20))
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	entries := tar.NewReader(stream)
	list, err := readManifest(entries)
	if err != nil {
		return nil, err
	}
	if err := extractAll(entries, list.Files, dir); err != nil {
		return nil, err
	}
	// The tar ends before zstd's checksum does. Only tar's own padding may follow it.
	const padding = 1 << 20
	if n, err := io.Copy(io.Discard, io.LimitReader(stream, padding)); err != nil || n == padding {
		return nil, errors.Join(errors.New("its end is damaged"), err)
	}
	return vouch(list, dir)
}

// next returns the next file. Folders, which other tar programs add, carry nothing.
func next(entries *tar.Reader) (*tar.Header, error) {
	for range 1 << 16 {
		header, err := entries.Next()
		switch {
		case err != nil:
			return nil, err
		case !filepath.IsLocal(header.Name):
			return nil, fmt.Errorf("the entry %q leaves the archive's folder", header.Name)
		case header.Size > maxUnpacked:
			return nil, errTooLarge
		case header.Typeflag == tar.TypeReg:
			header.Name = path.Clean(header.Name)
			return header, nil
		case header.Typeflag != tar.TypeDir:
			return nil, fmt.Errorf("the entry %q is a link or a special file", header.Name)
		}
	}
	return nil, errors.New("it holds nothing but folders")
}

var errTooLarge = errors.New("it unpacks to more than the limit of 8 GB")

func readManifest(entries *tar.Reader) (list manifest, err error) {
	header, err := next(entries)
	switch {
	case errors.Is(err, io.EOF):
		return list, errors.New("it is empty")
	case errors.Is(err, zstd.ErrMagicMismatch):
		return list, errors.New("it is no .tar.zst file (if it came in a zip, unzip that first)")
	case err != nil:
		return list, err
	case header.Name != manifestFile || header.Size > maxManifest:
		return list, fmt.Errorf("it does not start with %s, so omk-ci did not write it", manifestFile)
	}
	err = json.NewDecoder(entries).Decode(&list)
	switch {
	case list.Format > Format:
		return list, fmt.Errorf("it has format %d, and this omk-ci reads up to %d: upgrade omk-ci", list.Format, Format)
	case err != nil || list.Format < 1:
		return list, errors.Join(errors.New("its manifest is damaged"), err)
	}
	var total int64
	for _, file := range list.Files {
		if total += file.Size; file.Size < 0 || file.Size > maxUnpacked || total > maxUnpacked {
			return list, errTooLarge
		}
		if !belongs(file.Path) {
			return list, fmt.Errorf("its manifest names %q, which is no file of a run", file.Path)
		}
	}
	return list, nil
}

func belongs(name string) bool {
	folder, _, _ := strings.Cut(name, "/")
	return name == record.EventsFile || name == BaseFile ||
		fs.ValidPath(name) && (folder == "logs" || folder == "workers") && !slices.Contains(strings.Split(name, "/"), ".git")
}

func extractAll(entries *tar.Reader, files []record.File, dir string) error {
	awaited := make(map[string]record.File, len(files))
	for _, file := range files {
		awaited[file.Path] = file
	}
	for {
		header, err := next(entries)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		want, listed := awaited[header.Name]
		if !listed {
			return fmt.Errorf("it holds %q, which its manifest does not list", header.Name)
		}
		if err := extract(entries, header, want, dir); err != nil {
			return err
		}
		delete(awaited, header.Name)
	}
	for name := range awaited {
		return fmt.Errorf("%s is missing from it", name)
	}
	return nil
}

func extract(entries *tar.Reader, header *tar.Header, want record.File, dir string) error {
	if header.Size != want.Size {
		return errEdited(want)
	}
	target := filepath.Join(dir, want.Path)
	if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
		return err
	}
	file, err := os.Create(target)
	if err != nil {
		return err
	}
	return errors.Join(copyPinned(file, entries, want), file.Close())
}
