package shell

import (
	"slices"
	"strings"
)

// Wrapped returns the command that a program such as env, npx or uv run starts, with the wrapper's own
// flags still before it. ok is false for any other program.
func Wrapped(program string, args []string) (rest []string, ok bool) {
	switch program {
	case "bundle", "uv", "poetry", "pipenv", "pdm", "hatch":
		if verb := slices.IndexFunc(args, func(arg string) bool { return arg == "run" || arg == "exec" }); verb == 0 || verb > 0 && strings.HasPrefix(args[0], "-") {
			return slices.Delete(slices.Clone(args), verb, verb+1), true
		}
	case "command":
		return args, !slices.Contains(args, "-v")
	case "env", "exec", "time", "timeout", "nice", "ionice", "nohup", "setsid", "stdbuf", "xvfb-run",
		"npx", "bunx", "uvx", "cross-env", "dotenv", "c8", "nyc":
		return args, true
	}
	return nil, false
}
