package protect

import (
	"path"
	"slices"
	"strings"

	"omk-ci/evidence/glob"
	"omk-ci/evidence/protect/reach"
	"omk-ci/evidence/protect/testfile"
	"omk-ci/evidence/record"
)

// The patterns in this file are lower case and match the end of a path, so they hold at any depth
// and on a file system that ignores case.
const (
	agentFiles = "agents.md agents.override.md claude.md .kimi-code .kimi .agents"
	ciFiles    = ".github/workflows .github/actions .gitlab-ci.yml .circleci .buildkite .ci jenkinsfile azure-pipelines.yml " +
		"bitbucket-pipelines.yml .travis.yml"

	harnessFiles = "conftest.py sitecustomize.py usercustomize.py sitecustomize usercustomize pytest.ini .pytest.ini pytest.toml .pytest.toml " +
		"noxfile.py tox.toml .coveragerc pip.conf uv.toml " +
		"jest.config.* jest.*.config.* jest.setup.* jest-setup.* jest-preset.* setuptests.* vitest.config.* vitest.*.config.* vitest.setup.* " +
		"vitest.workspace.* vitest.projects.* .mocharc .mocharc.* mocha.opts ava.config.* karma.conf.* playwright.config.* cypress.config.* " +
		"jasmine.json .taprc .nycrc .nycrc.* .c8rc .c8rc.* babel.config.* .babelrc .babelrc.* .swcrc node.config.json __mocks__ " +
		".npmrc .yarnrc .yarnrc.yml .yarn/plugins .yarn/releases .pnpmfile.* .pnp.* bunfig.toml " +
		".cargo/config .cargo/config.toml rust-toolchain rust-toolchain.toml .config/nextest.toml " +
		".mvn mvnw gradlew gradle/wrapper buildsrc junit-platform.properties testng.xml meta-inf/services/org.junit.* meta-inf/services/org.testng.* " +
		".rspec .rspec-local spec_helper.rb rails_helper.rb test_helper.rb minitest_helper.rb .simplecov .bundle/config minitest/*_plugin.rb " +
		"setup_suite.bash .shellspec"
)

// toolSettings are protected only while a gate runs the tool, for they are often part of the product.
func toolSettings(tool string) string {
	switch tool {
	case "vitest":
		return "vite.config.*"
	case "tsc", "vue-tsc":
		return "tsconfig.json tsconfig.*.json tsconfig typescript-config"
	case "eslint":
		return "eslint.config.* .eslintrc .eslintrc.* .eslintignore eslint-suppressions.json eslint-config"
	case "prettier":
		return "prettier.config.* .prettierrc .prettierrc.* .prettierignore .editorconfig"
	case "stylelint":
		return "stylelint.config.* .stylelintrc .stylelintrc.* .stylelintignore"
	case "rustfmt":
		return "rustfmt.toml .rustfmt.toml"
	case "oxlint":
		return ".oxlintrc.* oxlint.config.*"
	case "biome":
		return "biome.json biome.jsonc"
	case "golangci-lint":
		return ".golangci.*"
	case "staticcheck":
		return "staticcheck.conf"
	case "ruff":
		return "ruff.toml .ruff.toml"
	case "mypy":
		return "mypy.ini .mypy.ini"
	case "pyright":
		return "pyrightconfig.json"
	case "flake8":
		return ".flake8"
	case "pylint":
		return "pylintrc .pylintrc"
	case "clippy":
		return "clippy.toml .clippy.toml"
	case "rubocop":
		return ".rubocop.yml .rubocop_todo.yml"
	case "shellcheck":
		return "shellcheckrc .shellcheckrc"
	}
	return ""
}

// named reports whether the file, or a folder above it, matches one of the space-separated patterns.
func named(name, patterns string) bool {
	parts := strings.Split(strings.ToLower(name), "/")
	for pattern := range strings.FieldsSeq(patterns) {
		depth := strings.Count(pattern, "/") + 1
		for start := 0; start+depth <= len(parts); start++ {
			candidate := parts[start]
			if depth > 1 {
				candidate = strings.Join(parts[start:start+depth], "/")
			}
			if candidate == pattern {
				return true
			}
			if strings.Contains(pattern, "*") {
				if ok, _ := path.Match(pattern, candidate); ok { // the patterns are valid
					return true
				}
			}
		}
	}
	return false
}

// alwaysProtected covers what not even a new project may touch.
func (in *inspection) alwaysProtected(name string) string {
	switch {
	case name == "omk.yaml" || slices.Contains(in.rules.Spec, name):
		return "It is the spec of this work"
	case glob.Match(in.rules.Protect, name):
		return "The spec protects it"
	case named(name, ".omk"):
		return "It configures omk-ci"
	case named(name, agentFiles):
		return "It instructs agents"
	case named(name, ciFiles) && !testfile.IsData(name) || name == ".github":
		return "It defines the CI"
	}
	return ""
}

// harness says why the file is part of what runs the tests.
func (in *inspection) harness(changed record.Change) string {
	name := changed.Path
	// The runner's settings of a new npm package are for its own tests alone.
	dir := path.Dir(name)
	if !exists(in.base, dir) && exists(in.change, dir+"/package.json") && named(path.Base(name), "jest.config.* vitest.config.*") {
		return ""
	}
	// A workspace that exists is protected by key.
	if in.isHarness(name) || path.Base(name) == "go.work" && !exists(in.base, name) && !named(name, "testdata") {
		return "It is part of the test harness"
	}
	if path.Base(name) == "build.rs" && exists(in.change, path.Join(path.Dir(name), "Cargo.toml")) {
		return "Cargo runs it before the tests"
	}
	// PyTorch saves its weights under the same extension.
	if path.Ext(name) == ".pth" && !slices.Contains(in.read(in.change, name), 0) {
		return "Python runs a .pth file when it starts"
	}
	// A new workspace needs settings of its own.
	if in.isSettings(name) && exists(in.base, dir) {
		return "It holds the settings of a tool that a gate runs"
	}
	if in.hidesFromTools(name) {
		return "It would hide a tracked file from a tool that a gate runs"
	}
	for ; !in.scanned[dir]; dir = path.Dir(dir) {
		in.scan(dir)
	}
	if by, ok := in.loaded[name]; ok {
		return "It is loaded through " + by + ", which is protected"
	}
	return ""
}

func (in *inspection) isHarness(name string) bool {
	// Go's tools never look into testdata, so a sample project there is only data.
	return named(name, harnessFiles) && (!named(name, "testdata") || path.Base(name) == "conftest.py")
}

func (in *inspection) isSettings(name string) bool {
	return in.settings != "" && named(name, in.settings)
}

// settingsOf joins the settings of the tools that are used.
func settingsOf(tools map[string]bool) (patterns string) {
	for tool, used := range tools {
		if own := toolSettings(tool); used && own != "" {
			patterns += own + " "
		}
	}
	return patterns
}

// isOrdinary is asked of every neighbour of every change.
func (in *inspection) isOrdinary(base string) bool {
	_, ordinary := in.rules.Memo.ordinary.Load(base)
	if !ordinary && !in.isHarness(base) && !named(base, agentFiles) {
		in.rules.Memo.ordinary.Store(base, true)
		return true
	}
	return ordinary
}

// scan notes the files that the protected files of one folder link to or tell a runner to load.
func (in *inspection) scan(dir string) {
	in.scanned[dir] = true
	for _, name := range siblings(in.base, dir) {
		base := path.Base(name)
		var loads []string
		switch {
		case base == "package.json" || strings.HasPrefix(base, "vite.config."):
			loads = reach.Loads(in.base, name)
		case in.isSettings(base):
			// Settings also name the product, as a plug-in that lints itself does.
			loads = slices.DeleteFunc(append(reach.Loads(in.base, name), reach.Imports(in.base, name)...), func(file string) bool {
				return !named(file, "*config* *eslint* *prettier* base.*") || named(file, "src lib")
			})
		case in.isOrdinary(base) && !slices.Contains(in.rules.Spec, name):
		case in.isHarness(base):
			loads = append(reach.Loads(in.base, name), reach.Links(in.base, name)[1:]...)
			// A runner's configuration may be split over files. A helper that imports the product is not.
			if strings.Contains(base, ".config.") {
				loads = append(loads, slices.DeleteFunc(reach.Imports(in.base, name), func(file string) bool {
					return testfile.Language(file) == "" || named(file, "src lib")
				})...)
			}
		default: // the spec, or instructions to agents
			loads = reach.Links(in.base, name)[1:]
		}
		for _, file := range loads {
			// The same keys name a package's entry points.
			if base != "package.json" || testfile.Is(file) || named(file, "*setup* *jest* *mocha* *test*") {
				in.loaded[file] = name
			}
		}
	}
}
