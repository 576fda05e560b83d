package testreport

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"
)

// MaxSize is the limit on the files of one report, in bytes.
const MaxSize = 256 << 20

// staleTime marks the files that were there before the command. Comparing with the clock would not
// do, for a file system's ticks are longer than a quick command.
const staleTime = 1_000_000_000

// ErrMissing and ErrStale say that the command wrote no report.
var (
	ErrMissing = errors.New("is missing: the command wrote none")
	ErrStale   = errors.New("is stale: it was there before the command, which did not write it again")
)

// Watch collects the report files that a command writes under a folder. The command is not trusted:
// links never lead out of the folder, and only regular files are opened.
type Watch struct {
	Root    *os.Root
	Pattern string // a glob, a file, or a folder of XML files
	Parse   Parser
}

// MarkStale is called before the command.
func (w Watch) MarkStale() error {
	for _, name := range w.matches() {
		if info, err := w.Root.Stat(name); err == nil && info.Mode().IsRegular() {
			if err := w.Root.Chtimes(name, time.Time{}, time.Unix(staleTime, 0)); err != nil {
				return fmt.Errorf("mark an old test report: %w", err)
			}
		}
	}
	return nil
}

// Read is called once the command and all that it started have ended. Any error is the report's
// fault, and says what is wrong with it.
func (w Watch) Read() (Report, error) {
	var (
		report Report
		size   int64
		absent = fmt.Errorf("the test report %s %w", w.Pattern, ErrMissing)
	)
	var fresh []string
	for _, name := range w.matches() {
		switch info, err := w.Root.Stat(name); {
		case err != nil || !info.Mode().IsRegular():
			return report, fmt.Errorf("the test report %s is not a regular file of the workspace", name)
		case info.ModTime().Unix() == staleTime:
			absent = fmt.Errorf("the test report %s %w", name, ErrStale)
		case info.Size() > MaxSize-size:
			return report, fmt.Errorf("the test report %s is too large: the limit is %d MB", name, MaxSize>>20)
		default:
			fresh, size = append(fresh, name), size+info.Size()
		}
	}
	if len(fresh) == 0 {
		return report, absent
	}
	for _, name := range fresh {
		part, err := w.readFile(name)
		if report.Add(part); err != nil {
			return report, err
		}
	}
	return report, nil
}

func (w Watch) readFile(name string) (Report, error) {
	file, err := w.Root.Open(name)
	if err != nil {
		return Report{}, fmt.Errorf("the test report cannot be read: %w", err)
	}
	defer file.Close()
	report, err := w.Parse(file)
	switch {
	case errors.Is(err, ErrEmpty):
		return report, fmt.Errorf("the test report %s %w", name, err)
	case err != nil:
		return report, fmt.Errorf("the test report %s is malformed: %w", name, err)
	}
	return report, nil
}

// matches walks by itself, for a glob library would open a FIFO that stands where a folder should.
func (w Watch) matches() []string {
	pattern := path.Clean(w.Pattern)
	top, _ := doublestar.SplitPattern(pattern)
	if info, err := w.Root.Stat(pattern); err == nil && info.IsDir() {
		top, pattern = pattern, path.Join(pattern, "**/*.xml")
	} else if _, err := w.Root.Lstat(pattern); err == nil {
		return []string{pattern}
	}
	var names []string
	// What cannot be listed holds no report, which Read then says.
	_ = fs.WalkDir(w.Root.FS(), top, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fs.SkipDir
		case entry.IsDir() && name != top && slices.Contains([]string{".git", "node_modules"}, entry.Name()):
			return fs.SkipDir
		case entry.IsDir() && name != top && !strings.Contains(pattern, "**") && strings.Count(name, "/") >= strings.Count(pattern, "/"):
			return fs.SkipDir
		case !entry.IsDir() && doublestar.MatchUnvalidated(pattern, name):
			names = append(names, name)
		}
		return nil
	})
	return names
}
