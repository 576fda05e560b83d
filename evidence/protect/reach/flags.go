package reach

import (
	"slices"
	"strings"
)

// operands drops the flags from args, and the value of each flag in valued.
func operands(args []string, valued ...string) (words []string) {
	for i := 0; i < len(args); i++ {
		if slices.Contains(valued, args[i]) {
			i++
		} else if !strings.HasPrefix(args[i], "-") {
			words = append(words, args[i])
		}
	}
	return words
}

// values returns what is given for any of the flags, as `--flag value` or `--flag=value`.
func values(args []string, flags ...string) (found []string) {
	for i, arg := range args {
		switch flag, value, joined := strings.Cut(arg, "="); {
		case !slices.Contains(flags, flag):
		case joined:
			found = append(found, value)
		case i+1 < len(args):
			found = append(found, args[i+1])
		}
	}
	return found
}
