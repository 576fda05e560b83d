package detect

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

type toolchain struct {
	family     string // toolchains of one family are two ways to run the same tests
	inspect    func(fs.FS) Project
	manifests  string
	extensions string
	hasTests   func(fs.FS) bool // where a manifest alone gives a test command
	// misses reports that the tests of the project in parent leave out the one in dir. Nil means never.
	misses func(tree fs.FS, parent, dir string) bool
}

func toolchains() []toolchain {
	return []toolchain{
		{"go", golang, "go.mod go.work", "go", holding("_test.go", "func Test"), goMisses},
		{"rust", cargo, "Cargo.toml", "rs", holding(".rs", "test]"), nil},
		{"jvm", maven, "pom.xml", "java,kt", hasJVMTests, nil},
		{"jvm", gradle, "build.gradle build.gradle.kts", "java,kt", hasJVMTests, nil},
		{"node", node, "package.json", "js,jsx,mjs,cjs,ts,tsx,mts,cts,vue,svelte", anyFile(isNodeTest), nodeMisses},
		{"python", python, "pyproject.toml setup.py requirements.txt pytest.ini", "py", nil, nil},
		{"ruby", ruby, "Gemfile", "rb", nil, nil},
		{family: "shell", inspect: bats},
	}
}

func (t toolchain) isManifest(entry fs.DirEntry) bool {
	return slices.Contains(strings.Fields(t.manifests), entry.Name())
}

// sources are the files of a project that shares its folder with another: its code, and data that could be either's.
func (t toolchain) sources() []string {
	const data = "html,css,j2,jinja,erb,tmpl,sql,csv,txt,json,yaml,yml,toml,xml,ini,cfg,snap,lock"
	return append(strings.Fields(t.manifests), "**/*.{"+t.extensions+","+data+"}")
}

// goMisses knows that go test stops at the next go.mod.
func goMisses(tree fs.FS, parent, _ string) bool { return !has(tree, path.Join(parent, "go.work")) }

func golang(tree fs.FS) Project {
	var packages []string
	for _, use := range regexp.MustCompile(`(?m)^\s*(?:use\s+)?(\.[\w./-]*)\s*(?://.*)?$`).FindAllStringSubmatch(read(tree, "go.work"), -1) {
		packages = append(packages, "./"+path.Join(use[1], "..."))
	}
	if len(packages) == 0 {
		if !has(tree, "go.mod") {
			return Project{}
		}
		packages = []string{"./..."}
	}
	project := Project{Kind: "go", Runner: "go", Test: "go test " + strings.Join(packages, " ")}
	if has(tree, "go.sum") && !has(tree, "vendor/modules.txt") {
		project.Setup = []string{"go mod download"}
	}
	return project
}

func cargo(tree fs.FS) Project {
	if !has(tree, "Cargo.toml") {
		return Project{}
	}
	project := Project{Kind: "cargo", Runner: "cargo", Test: "cargo test"}
	if strings.Contains(read(tree, "Cargo.toml"), "[workspace") {
		project.Test += " --workspace"
	}
	// Only a crate from outside the repository has a source.
	if strings.Contains(read(tree, "Cargo.lock"), "\nsource = ") || !has(tree, "Cargo.lock") && namesCrates(read(tree, "Cargo.toml")) {
		project.Setup = []string{"cargo fetch"}
	}
	return project
}

// namesCrates reports whether a Cargo manifest has a dependency that is not a path.
func namesCrates(text string) bool {
	var manifest struct {
		Dependencies map[string]any
		Dev          map[string]any `toml:"dev-dependencies"`
		Workspace    struct{ Dependencies map[string]any }
	}
	_ = toml.Unmarshal([]byte(text), &manifest) // cargo reports a broken file
	for _, table := range []map[string]any{manifest.Dependencies, manifest.Dev, manifest.Workspace.Dependencies} {
		for _, dependency := range table {
			if keys, _ := dependency.(map[string]any); keys["path"] == nil && keys["workspace"] == nil {
				return true
			}
		}
	}
	return false
}

func maven(tree fs.FS) Project {
	if !has(tree, "pom.xml") {
		return Project{}
	}
	return Project{Kind: "maven", Runner: "maven", Test: wrapperOr(tree, "mvnw", "mvn") + " -B test"}
}

func gradle(tree fs.FS) Project {
	if !has(tree, "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts") {
		return Project{}
	}
	return Project{
		Kind: "gradle", Runner: "gradle", Report: "**/build/test-results/**/*.xml",
		Test: wrapperOr(tree, "gradlew", "gradle") + " --no-daemon --no-build-cache test",
	}
}

func hasJVMTests(tree fs.FS) bool { return has(tree, "src/test", "*/src/test") }

func wrapperOr(tree fs.FS, wrapper, program string) string {
	if has(tree, wrapper) {
		return "./" + wrapper
	}
	return program
}

func ruby(tree fs.FS) Project {
	project := Project{Kind: "ruby"}
	switch {
	case has(tree, "spec/*_spec.rb", "spec/*/*_spec.rb", ".rspec"):
		project.Runner, project.Test = "rspec", "rspec"
	case has(tree, "bin/rails") && has(tree, "test"):
		project.Runner, project.Test = "minitest", "rails test"
	case strings.Contains(read(tree, "Rakefile"), "TestTask"):
		project.Runner, project.Test = "minitest", "rake test"
	case has(tree, "test/*_test.rb", "test/test_*.rb", "test/*/*_test.rb", "test/*/test_*.rb"):
		project.Runner = "minitest"
		project.Test = `ruby -Ilib -Itest -e 'Dir["test/**/{*_test,test_*}.rb"].each { |file| require "./#{file}" }'`
	case !has(tree, "Gemfile"):
		return Project{}
	}
	if has(tree, "Gemfile") {
		// The system's gem folder is read-only in the sandbox.
		project.Setup = []string{"bundle config set --local path vendor/bundle", "bundle install"}
		if project.Test != "" {
			project.Test = "bundle exec " + project.Test
		}
	}
	return project
}

func bats(tree fs.FS) Project {
	for _, dir := range []string{"test", "tests", "."} {
		if has(tree, path.Join(dir, "*.bats"), path.Join(dir, "*/*.bats")) {
			return Project{Kind: "bats", Runner: "bats", Test: "bats --recursive " + dir}
		}
	}
	return Project{}
}

func hasMakeTest(tree fs.FS) bool {
	makefiles := find(tree, "GNUmakefile", "makefile", "Makefile")
	return len(makefiles) > 0 &&
		regexp.MustCompile(`(?m)^(?:[\w./-]+ +)*test(?: +[\w./-]+)* *::?(?:[^=:]|$)`).MatchString(read(tree, makefiles[0]))
}
