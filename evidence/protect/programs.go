package protect

import (
	"io/fs"
	"maps"
	"path"
	"slices"

	"omk-ci/evidence/protect/reach"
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
