package detect

import (
	"path"
	"slices"
	"strings"

	"omk-ci/evidence/shell"
)

// everyFile stands for the sources of a build that could read anything.
const everyFile = "**"

// Builds returns the globs of the sources that set-up commands build. Such a set-up must run again when one changes, or gates
// would test the base's build. A wrong guess on that side costs only time.
func Builds(setup []string) []string {
	for _, command := range setup {
		for _, call := range shell.Calls(command) {
			if callBuilds(call.Words) {
				return []string{everyFile}
			}
		}
	}
	return nil
}

func callBuilds(words []string) bool {
	const (
		compilers = "tsc babel swc esbuild rollup webpack vite tsup parcel cc gcc g++ clang clang++ cmake ninja meson javac rustc protoc maturin"
		launchers = "npm pnpm yarn bun turbo nx lerna just task rake sh bash node gradle gradlew mvn mvnw cargo next"
	)
	words = slices.DeleteFunc(slices.Clone(words), func(word string) bool { return strings.HasSuffix(word, "="+shell.Unknown) })
	if len(words) == 0 {
		return false
	}
	program, args := path.Base(words[0]), words[1:]
	operands := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return strings.HasPrefix(arg, "-") })
	if rest, ok := shell.Wrapped(program, args); ok {
		return callBuilds(slices.DeleteFunc(slices.Clone(rest), func(arg string) bool { return strings.HasPrefix(arg, "-") && arg != "-e" && arg != "-o" }))
	}
	switch {
	case slices.Contains(strings.Fields(compilers), program) || saysBuild(program):
		return true
	case program == "go": // what go build only leaves in its cache is never stale
		return slices.Contains(args, "generate") || slices.Contains(args, "-o") ||
			slices.Contains(args, "install") && slices.ContainsFunc(args, isOwnFolder)
	case program == "make":
		return len(operands) == 0 || slices.Contains(operands, "all") || slices.ContainsFunc(operands, saysBuild)
	case strings.HasPrefix(program, "pip") || strings.HasPrefix(program, "python") || program == "uv":
		// Unless it is editable, pip installs a copy.
		return slices.Contains(args, "install") && !slices.Contains(args, "-e") && !slices.Contains(args, "--editable") &&
			slices.ContainsFunc(args, func(arg string) bool { return isOwnFolder(arg) && path.Ext(arg) != ".txt" }) || slices.ContainsFunc(operands, saysBuild)
	case strings.HasPrefix(program, "mvn") && (slices.Contains(args, "install") || slices.Contains(args, "package")):
		return true
	}
	return slices.Contains(strings.Fields(launchers), program) && slices.ContainsFunc(operands, func(word string) bool {
		return saysBuild(word) || slices.Contains(strings.Fields(compilers), word)
	})
}

func saysBuild(word string) bool {
	return slices.ContainsFunc([]string{"build", "compile", "generate", "codegen", "assemble"}, func(verb string) bool {
		return strings.Contains(path.Base(word), verb)
	})
}

func isOwnFolder(word string) bool {
	return word == "." || strings.HasPrefix(word, "./") || strings.HasPrefix(word, ".[")
}
