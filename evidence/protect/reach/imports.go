package reach

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"omk-ci/evidence/protect/testfile"
)

var (
	relativeImport = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:\b(?:from|import|require)\s*\(?\s*["'](\.[^"'\n]*)|\brequire_relative\s*\(?\s*["']([^"'\n]+))["']`)
	})
	pythonImport = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^\s*(?:from\s+\.?([\w.]*)\s+)?import\s+([\w.]+)`)
	})
	// namingKey is a runner's setting, in any of its formats, whose value names code for the runner to load.
	namingKey = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:\b(?:setupFiles\w*|globalSetup|globalTeardown|testEnvironment|environment|testRunner|runner|` +
			`preset|resolver|reporters?|require|file|extends|testSequencer|snapshotResolver|snapshotSerializers|` +
			`testResultsProcessor|transform|pytest_plugins)["']?\s*[:=]|--require)` +
			`\s*(\[[^\]]*\]|\{[^}]*\}|(?:-\s+\S+\s+)+|[^\n,]+)`)
	})
	pathLike = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\w./-]+`) })
)

// Imports lists the files of the tree that a JavaScript, Ruby or Python file imports from nearby.
func Imports(tree fs.FS, file string) (found []string) {
	text, dir := read(tree, file), path.Dir(file)
	var names []string
	if testfile.Language(file) == "python" {
		for _, match := range pythonImport().FindAllStringSubmatch(text, -1) {
			from, name := strings.ReplaceAll(match[1], ".", "/"), strings.ReplaceAll(match[2], ".", "/")
			names = append(names, path.Join(dir, from, name), path.Join(dir, from), path.Join(from, name), from)
		}
	} else {
		for _, match := range relativeImport().FindAllStringSubmatch(text, -1) {
			names = append(names, path.Join(dir, match[1]+match[2]))
		}
	}
	return existing(tree, names)
}

// Loads lists the files of the tree that a runner's configuration tells it to load.
func Loads(tree fs.FS, config string) []string {
	var names []string
	for _, match := range namingKey().FindAllStringSubmatch(read(tree, config), -1) {
		for _, word := range pathLike().FindAllString(match[1], -1) {
			if strings.HasPrefix(match[0], "pytest_plugins") {
				names = append(names, path.Join(path.Dir(config), strings.ReplaceAll(word, ".", "/")))
			} else if strings.ContainsAny(word, "./") && path.Ext(config) != ".py" { // a bare word is a package, such as jsdom
				names = append(names, path.Join(path.Dir(config), word))
			}
		}
	}
	return existing(tree, names)
}

func existing(tree fs.FS, names []string) (files []string) {
	for _, name := range names {
		all := candidates(name)
		if at := slices.IndexFunc(all, func(file string) bool { return isFile(tree, file) }); at >= 0 && !slices.Contains(files, all[at]) {
			files = append(files, all[at])
		}
	}
	return files
}

// candidates are the files that an import of the name could mean.
func candidates(name string) []string {
	files := []string{name, strings.TrimSuffix(name, ".js") + ".ts"}
	for _, suffix := range []string{".js", ".cjs", ".mjs", ".tsx", ".py", ".rb", "/index.js", "/index.ts", "/__init__.py"} {
		files = append(files, name+suffix)
	}
	return files
}

func isFile(tree fs.FS, name string) bool {
	info, err := fs.Stat(tree, name)
	return err == nil && !info.IsDir()
}

// hasPython looks near the top only, as Python needs no manifest to be a project.
func hasPython(tree fs.FS) bool {
	return slices.ContainsFunc([]string{"pyproject.toml", "pytest.ini", "*.py", "*/*.py", "*/*/*.py", "*/*/*/*.py"}, func(pattern string) bool {
		matches, _ := fs.Glob(tree, pattern) // the patterns are valid
		return len(matches) > 0
	})
}
