package manifest

import (
	"fmt"

	"github.com/pelletier/go-toml/v2"
)

func readCargo(text string, use Use, into *keys) error {
	var document table
	if err := toml.Unmarshal([]byte(text), &document); err != nil {
		return err
	}
	into.setAll(document, "package.autotests", "package.build", "workspace.exclude", "workspace.default-members", "profile.test",
		"profile.dev.debug-assertions", "profile.dev.overflow-checks")
	if use.Tools["clippy"] {
		into.setAll(document, "lints", "workspace.lints")
	}
	// A target may be added. One that turns tests off, brings its own harness or moves a test may not.
	for _, kind := range []string{"lib", "bin", "test"} {
		targets, isList := document[kind].([]any)
		if !isList {
			targets = []any{document[kind]}
		}
		for _, target := range targets {
			name := dig(target, "name")
			if kind == "lib" {
				name = "target"
			}
			if kind == "bin" && use.isNew(binaryFile(target, dig(document, "package.name"))) {
				continue
			}
			fields := []string{"test", "doctest", "harness"}
			if kind == "test" {
				fields = append(fields, "required-features")
				if file := dig(target, "path"); file != fmt.Sprintf("tests/%v.rs", name) {
					fields = append(fields, "path")
				}
			}
			for _, field := range fields {
				into.set(fmt.Sprintf("The key %s of the %s %v", field, kind, name), dig(target, field))
			}
		}
	}
	owners := []any{document, document["workspace"]}
	for _, platform := range asTable(document["target"]) {
		owners = append(owners, platform)
	}
	source := func(dependency any) string { return origin(dependency, "path", "git", "package", "registry") }
	for _, owner := range owners {
		for _, section := range []string{"dependencies", "dev-dependencies", "dev_dependencies", "build-dependencies"} {
			for name, dependency := range asTable(dig(owner, section)) {
				into.depend(name, source(dependency))
			}
		}
	}
	replacements := []any{document["replace"]}
	for _, registry := range asTable(document["patch"]) {
		replacements = append(replacements, registry)
	}
	for _, crates := range replacements {
		for name, dependency := range asTable(crates) {
			into.overrides[name] = source(dependency)
		}
	}
	into.members = asStrings(dig(document, "workspace.members"))
	return nil
}

// binaryFile is where Cargo looks for a binary's source.
func binaryFile(target, packageName any) string {
	switch file, name := dig(target, "path"), dig(target, "name"); {
	case file != nil:
		return fmt.Sprint(file)
	case name == packageName:
		return "src/main.rs"
	default:
		return fmt.Sprintf("src/bin/%v.rs", name)
	}
}
