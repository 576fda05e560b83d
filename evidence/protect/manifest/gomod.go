package manifest

import (
	"strings"

	"golang.org/x/mod/modfile"
)

func readGoMod(text string, _ Use, into *keys) error {
	file, err := modfile.Parse("go.mod", []byte(text), func(_, version string) (string, error) { return version, nil })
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
