package shell

import (
	"regexp"
	"sync"
)

var definition = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^\s*(?:function\s+([\w:-]+)|([\w:-]+)\s*\(\))`)
})

// Functions names the functions that a script defines. It goes by line, so it reads bats files and parts of a script too.
func Functions(script string) (names []string) {
	for _, match := range definition().FindAllStringSubmatch(script, -1) {
		names = append(names, match[1]+match[2])
	}
	return names
}
