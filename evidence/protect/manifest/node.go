package manifest

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

func readPackageJSON(text string, use Use, into *keys) error {
	var document table
	if err := json.Unmarshal([]byte(text), &document); err != nil {
		return err
	}
	hooks := []string{"preinstall", "install", "postinstall", "prepublish", "preprepare", "prepare", "postprepare", "dependencies", "pnpm:devPreinstall"}
	for name, script := range asTable(document["scripts"]) {
		if slices.Contains(hooks, name) || use.Runs(name) {
			into.set("scripts."+name, script)
		}
	}
	into.setAll(document, "jest", "mocha", "ava", "vitest", "jasmine", "tap", "nyc", "c8", "babel", "wireit", "pnpm.patchedDependencies")
	for tool, key := range map[string]string{"eslint": "eslintConfig", "prettier": "prettier", "xo": "xo", "standard": "standard"} {
		if use.Tools[tool] {
			into.setAll(document, key)
		}
	}
	if strings.Contains(text, "npm_package_config") {
		into.setAll(document, "config")
	}
	// A workspace is linked into node_modules under its name, and its programs come first on PATH.
	if name, ok := document["name"].(string); ok && use.Shadow(name) {
		into.set("name", name)
	}
	for name, program := range asTable(document["bin"]) {
		if use.Shadow(name) {
			into.set("bin."+name, program)
		}
	}
	if manager := fmt.Sprint(document["packageManager"]); strings.Contains(manager, "://") {
		into.set("packageManager", manager)
	}
	for _, section := range []string{"dependencies", "devDependencies", "optionalDependencies", "peerDependencies"} {
		for name, version := range asTable(document[section]) {
			into.depend(name, npmSource(version))
		}
	}
	for _, section := range []string{"overrides", "resolutions", "pnpm.overrides"} {
		into.override("", dig(document, section))
	}
	into.workspaces(append(asStrings(document["workspaces"]), asStrings(dig(document, "workspaces.packages"))...))
	return nil
}

// readPackageLock finds the packages that npm would take from somewhere other than a registry's tarball of that name.
func readPackageLock(text string, _ Use, into *keys) error {
	var lock struct {
		Packages map[string]struct{ Resolved string }
	}
	_ = json.Unmarshal([]byte(text), &lock) // npm says what is wrong with a broken one
	for place, entry := range lock.Packages {
		_, name, installed := strings.CutLast(place, "node_modules/")
		if !installed {
			continue
		}
		source := entry.Resolved
		address, _, isTarball := strings.Cut(strings.ToLower(source), "/-/")
		switch {
		case !strings.HasPrefix(source, "http"):
			source, _, _ = strings.Cut(source, "#")
		case strings.Contains(strings.ReplaceAll(strings.ToLower(source), "%2f", "/"), "/"+strings.ToLower(name)+"/"):
			source = ""
		case isTarball:
			source = address // an alias, whose version is free
		}
		into.depend(place, source)
	}
	return nil
}

func readPnpmWorkspace(text string, _ Use, into *keys) error {
	var document table
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		return err
	}
	into.setAll(document, "patchedDependencies", "scriptShell", "nodeOptions", "pnpmfile", "registry", "registries", "configDependencies")
	for _, section := range []string{"overrides", "catalog", "catalogs"} {
		into.override("", document[section])
	}
	into.workspaces(asStrings(document["packages"]))
	return nil
}

func (k *keys) workspaces(patterns []string) {
	for _, pattern := range patterns {
		if strings.HasPrefix(pattern, "!") {
			k.set("The workspace pattern "+pattern, true)
		} else {
			k.members = append(k.members, pattern)
		}
	}
}

// override records npm's overrides, which nest.
func (k *keys) override(name string, value any) {
	if _, ok := value.(string); ok {
		k.overrides[name] = npmSource(value)
	}
	for inner, value := range asTable(value) {
		k.override(strings.TrimSpace(name+" "+inner), value)
	}
}

// npmSource drops the version from a dependency's value. Nothing is left of one from the registry.
func npmSource(value any) string {
	text := strings.TrimSpace(fmt.Sprint(value))
	protocol, rest, _ := strings.Cut(text, ":")
	switch {
	case protocol == "catalog" || strings.HasPrefix(text, "$"):
		return ""
	case protocol == "workspace" && !strings.ContainsAny(rest, "/@"):
		return "workspace:"
	case protocol == "npm" && strings.LastIndex(rest, "@") > 0:
		return text[:strings.LastIndex(text, "@")]
	case strings.ContainsAny(text, ":/\\") || strings.HasPrefix(text, ".") || strings.HasSuffix(text, ".tgz") || strings.Contains(text, ".tar"):
		location, _, _ := strings.Cut(text, "#")
		return location
	}
	return ""
}
