package archive

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"omk-ci/evidence/record"
)

// vouch checks that the manifest, whose hashes the files have, says just what the hash chain says.
func vouch(list manifest, dir string) (*record.Record, error) {
	log, err := os.Open(filepath.Join(dir, record.EventsFile))
	if err != nil {
		return nil, errors.New("it has no event log")
	}
	defer log.Close()
	rec, size, err := record.Read(log)
	switch {
	case err != nil:
		return nil, err
	case rec.Digest != list.Digest || rec.Run.ID != list.RunID || !rec.Ended() || size != list.Files[0].Size:
		return nil, errors.New("its event log does not end as its manifest says: it was edited")
	case !slices.Equal(list.Files[1:], pinned(rec)):
		return nil, errors.New("its files are not those that its event log pins: it was edited")
	}
	return rec, nil
}

// CheckFolder checks the files of a run folder against the hashes in its event log.
func CheckFolder(files fs.FS, rec *record.Record) error {
	for _, want := range rec.Files {
		file, err := files.Open(want.Path)
		if err != nil {
			return err
		}
		if err := errors.Join(copyPinned(io.Discard, file, want), file.Close()); err != nil {
			return err
		}
	}
	return nil
}

func copyPinned(to io.Writer, from io.Reader, want record.File) error {
	got, err := Pin(want.Path, to, func(w io.Writer) error {
		_, err := io.Copy(w, from)
		return err
	})
	if err == nil && got != want {
		return errEdited(want)
	}
	return err
}

func errEdited(file record.File) error {
	return fmt.Errorf("%s does not have its recorded hash: it was edited", file.Path)
}
