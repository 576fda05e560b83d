package protect

import (
	"bytes"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"omk-ci/evidence/glob"
	"omk-ci/evidence/protect/testfile"
)

// A wrong guess here is cheap on one side only, as it costs a second judgement. So the patterns are wide.
var (
	rewritesFiles = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?is)(?:write|remove|unlink|rename|copy).*(?:testdata|fixtures|golden|snapshots|__file__|__dirname)|` +
			`(?:testdata|fixtures|golden|snapshots|__file__|__dirname).*(?:write|remove|unlink|rename|copy)`)
	})
	patchesOthers = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)` + strings.Join([]string{
			// An assignment into something other than the test itself.
			`(?:^|[;:{>])\s*[A-Za-z_$][\w$]*(?:\([^)\n]*\))?(?:\.[\w$]+|\[[^\]\n]*\])+\s*=[^=]`,
			// Python.
			`(?:^|[^.])\b(?:setattr|delattr|exec|eval)\(|sys\.(?:modules|path|meta_path|settrace)|__dict__|builtins|\.start\(\)|__enter__|_exit\b|atexit|` +
				`pytest_plugins|load_tests|\b_pytest\b|pytest\.exit|scope=`,
			// JavaScript.
			`Object\.(?:assign|define|setPrototype)|Reflect\.|require\.cache|process\.(?:exit|on)|\.only\b|\.stub\(|mock\.method|\.use\(|^(?:before|after)(?:Each|All)?\b`,
			// Ruby.
			`^\s*(?:module\s+[A-Z]|class\s+[A-Z][\w:]*\s*(?:$|;|<<))|^def\s+(?:[A-Z]|assert|refute)|\b(?:at_exit|exit!?|define_\w*method|\w+_eval|prepend|alias_method|const_set|RSpec\.configure)\b`,
			// Java.
			`\bstatic\s*\{|System\.(?:set|exit)|setAccessible|mockStatic`,
		}, "|"))
	})
	ownAttribute = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b(?:self|this|cls)\.`) })
)

// couldSway reports whether a new file on the side of the tests could change how an old test behaves.
func (in *inspection) couldSway(name string) bool {
	language := testfile.Language(name)
	switch {
	case slices.ContainsFunc(in.reach.Sourced, func(pattern string) bool { return glob.Match([]string{pattern}, name) && matchesAny(in.base, pattern) }):
		return true // it shares a shell with the old ones
	case language == "" || testfile.IsData(name) || isRustModule(name):
		return false
	case strings.HasSuffix(name, "_test.go"):
		return in.hasOldGoTests(path.Dir(name)) && (in.tampers(name) || in.reachesIntoPackage(name))
	case language == "go":
		return exists(in.base, path.Dir(name))
	case testfile.IsCase(name):
		return in.tampers(name) && in.hasOldTests(language)
	}
	// A helper can be loaded by a glob, or be found before the product's file of the same name.
	return len(bytes.TrimSpace(in.read(in.change, name))) > 0 && in.hasOldTests(language)
}

// tampers reports whether the file's text looks as if it changed things outside its own tests.
func (in *inspection) tampers(name string) bool {
	language := testfile.Language(name)
	if language == "" || testfile.IsData(name) {
		return false
	}
	text := in.read(in.change, name)
	if language == "shell" && bytes.Contains(text, []byte("sed -i")) || rewritesFiles().Match(text) {
		return true
	}
	if language == "ruby" && (reopensClass(name, text) || matchesAny(in.base, "**/"+path.Base(name))) {
		return true
	}
	// These run each file, or each package, in a process of its own.
	isolated := language == "go" || language == "rust" || language == "shell" ||
		language == "javascript" && testfile.IsCase(name) && (in.reach.Tools["jest"] || in.reach.Tools["vitest"])
	return !isolated && patchesOthers().Match(ownAttribute().ReplaceAll(text, nil))
}

// reopensClass suspects a class that is not named after its file of being another file's.
func reopensClass(name string, text []byte) bool {
	own := strings.ReplaceAll(strings.TrimSuffix(path.Base(name), ".rb"), "_", "")
	return slices.ContainsFunc(regexp.MustCompile(`(?m)^\s*class\s+(?:\w+::)*(\w+)`).FindAllSubmatch(text, -1), func(class [][]byte) bool {
		return !strings.EqualFold(string(class[1]), own)
	})
}

// hasOldTests walks the base up to its first test in the language. Only a suspect file gets here.
func (in *inspection) hasOldTests(language string) bool {
	found, known := in.hasTests[language]
	if known {
		return found
	}
	_ = fs.WalkDir(in.base, ".", func(name string, _ fs.DirEntry, err error) error { // an unreadable folder counts as a test
		if found = err != nil || testfile.Language(name) == language && testfile.Is(name); found {
			return fs.SkipAll
		}
		return nil
	})
	in.hasTests[language] = found
	return found
}
