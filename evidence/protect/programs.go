package protect

import (
	"io/fs"
	"maps"
	"path"
	"slices"

	"omk-ci/evidence/protect/reach"
	"omk-ci/evidence/protect/testfile"
)

// Programs lists the files of the tree that decide what the command does.
func Programs(tree fs.FS, command string) (files []string) {
	traced := reach.Trace(tree, []string{command})
	for file := range traced.Programs {
		files = append(files, reach.Links(tree, file)...)
	}
	for script := range traced.Scripts {
		files = append(files, path.Join(script.Dir, "package.json"))
	}
	return slices.DeleteFunc(slices.AppendSeq(files, maps.Keys(traced.Files)), func(file string) bool {
		info, err := fs.Lstat(tree, file)
		return err != nil || info.IsDir()
	})
}

// MissingCheckers lists the scripts that the command runs as checks, which the tree lacks and no change may add.
func MissingCheckers(tree fs.FS, command string) []string {
	traced := reach.Trace(tree, []string{command})
	return slices.DeleteFunc(slices.Sorted(maps.Keys(traced.Programs)), func(file string) bool {
		return traced.Files[file] == "" || testfile.Language(file) == "" || exists(tree, file)
	})
}
