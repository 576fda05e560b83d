package sandbox

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io/fs"
	"regexp"
	"strings"
	"unicode"
)

// readLocks returns the text of the files of that name in the project's top two levels.
func readLocks(project fs.FS, name string) string {
	if project == nil {
		return ""
	}
	nested, _ := fs.Glob(project, "*/"+name) // the pattern is valid
	var text strings.Builder
	for _, path := range append(nested, name) {
		if data, err := fs.ReadFile(project, path); err == nil {
			text.WriteString(string(data) + "\n")
		}
	}
	return text.String()
}

// goModules, like its siblings, turns a lock file into the paths that its packages have in the cache.
func goModules(sums string) (patterns []string) {
	var escaped strings.Builder // as the cache spells names
	for _, r := range sums {
		if unicode.IsUpper(r) {
			escaped.WriteByte('!')
		}
		escaped.WriteRune(unicode.ToLower(r))
	}
	for line := range strings.Lines(escaped.String()) {
		fields := strings.Fields(line)
		if len(fields) != 3 {
			continue
		}
		version, onlyManifest := strings.CutSuffix(fields[1], "/go.mod")
		download := "cache/download/" + fields[0] + "/@v/" + version
		if onlyManifest {
			patterns = append(patterns, download+".mod")
		} else {
			patterns = append(patterns, fields[0]+"@"+version, download+".info", download+".zip", download+".ziphash")
		}
	}
	return patterns
}

func npmPackages(lock string) (patterns []string) {
	for _, rest := range strings.Split(lock, `"sha512-`)[1:] {
		encoded, _, _ := strings.Cut(rest, `"`)
		if sum, err := base64.StdEncoding.DecodeString(encoded); err == nil && len(sum) > 2 {
			patterns = append(patterns, "sha512/"+npmPath(sum))
		}
	}
	return patterns
}

// npmIndexEntries returns where npm's cache records the version list and the tarball of each locked package.
// Only the users of a mirror tend to leave the addresses out of a lock file, so npm's default needs no entries.
func npmIndexEntries(lock, registry string) (paths []string) {
	if registry == "" {
		return nil
	}
	locked := regexp.MustCompile(`node_modules/((?:@[^/"]+/)?([^/"]+))":\s*\{\s*"version":\s*"([^"]+)"`)
	for _, match := range locked.FindAllStringSubmatch(lock, -1) {
		name, tarball := match[1], match[2]+"-"+match[3]+".tgz"
		for _, address := range []string{strings.ReplaceAll(name, "/", "%2f"), name + "/-/" + tarball} {
			sum := sha256.Sum256([]byte("make-fetch-happen:request-cache:" + strings.TrimSuffix(registry, "/") + "/" + address))
			paths = append(paths, "index-v5/"+npmPath(sum[:]))
		}
	}
	return paths
}

func npmPath(sum []byte) string { return fmt.Sprintf("%x/%x/%x", sum[:1], sum[1:2], sum[2:]) }

func crates(lock string) (patterns []string) {
	if lock == "" {
		return nil
	}
	patterns = []string{"index/*/config.json"}
	for _, match := range regexp.MustCompile(`name = "([\w-]+)"\s+version = "([\w.+-]+)"`).FindAllStringSubmatch(lock, -1) {
		name, crate := strings.ToLower(match[1]), match[1]+"-"+match[2]
		patterns = append(patterns, "src/*/"+crate, "cache/*/"+crate+".crate", "index/*/.cache/"+indexFolder(name)+"/"+name)
	}
	return patterns
}

// indexFolder is where a Cargo registry's index lists a crate.
func indexFolder(name string) string {
	switch len(name) {
	case 1:
		return "1"
	case 2:
		return "2"
	case 3:
		return "3/" + name[:1]
	}
	return name[:2] + "/" + name[2:4]
}
