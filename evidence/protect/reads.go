package protect

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"omk-ci/evidence/protect/reach"
)

// OnlyReads reports whether the command searches or lints files, and runs none of the project's code.
// To such a gate a test is text like any other, so its old form has no say.
func OnlyReads(base fs.FS, command string) bool {
	const (
		readers = "grep egrep rg test [ gofmt goimports golangci-lint ruff black isort flake8 eslint prettier biome rustfmt rubocop shellcheck shfmt"
		glue    = "cd echo exit true false wc npm npx pnpm yarn"
	)
	traced, reads := reach.Trace(base, []string{command}), false
	for tool, used := range traced.Tools {
		isReader := slices.Contains(strings.Fields(readers), tool)
		if reads = reads || isReader; used && !isReader && !slices.Contains(strings.Fields(glue), tool) {
			return false
		}
	}
	for argument := range traced.Arguments {
		// grep -f takes what it expects from a file.
		if flag := path.Base(argument); strings.HasPrefix(flag, "-") && strings.HasSuffix(flag, "f") || strings.HasPrefix(flag, "--file") {
			return false
		}
	}
	return reads && !traced.RunsOwn
}
