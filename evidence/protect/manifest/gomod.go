package manifest

import (
	"path"
	"strings"

	"golang.org/x/mod/modfile"
)

func readGoMod(text string, _ Use, into *keys) error {
	file, err := modfile.Parse("go.mod", []byte(text), anyVersion)
	if err != nil {
		return err
	}
	for _, require := range file.Require {
		into.depend(require.Mod.Path, "")
	}
	for _, replace := range file.Replace {
		if replace.New.Path != replace.Old.Path {
			into.depend(replace.Old.Path, replace.New.Path)
		}
	}
	for _, ignore := range file.Ignore {
		into.set("The line ignore "+strings.TrimPrefix(ignore.Path, "./"), true)
	}
	return nil
}

// readGoWork takes each module of the workspace for a dependency on its folder, which is what it is to the others.
func readGoWork(text string, use Use, into *keys) error {
	file, err := modfile.ParseWork("go.work", []byte(text), anyVersion)
	if err != nil {
		return err
	}
	for _, member := range file.Use {
		dir, manifest := path.Clean(member.Path), path.Join(member.Path, "go.mod")
		into.members = append(into.members, manifest) // a folder would match those below it
		module, err := modfile.ParseLax(manifest, use.beside(manifest), anyVersion)
		if err != nil || module.Module == nil { // it lies outside the tree, or go will refuse it
			into.set("The line use "+dir, true)
			continue
		}
		into.depend(module.Module.Mod.Path, "./"+dir)
		for _, require := range module.Require {
			into.depend(require.Mod.Path, "")
		}
	}
	for _, replace := range file.Replace {
		if replace.New.Path != replace.Old.Path {
			into.overrides[replace.Old.Path] += replace.New.Path
		}
	}
	return nil
}

func anyVersion(_, version string) (string, error) { return version, nil }
