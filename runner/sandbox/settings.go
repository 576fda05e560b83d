package sandbox

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// The keys of the package managers' files that carry over: mirrors, proxies and certificates.
const (
	npmKeys = `registry proxy https-proxy noproxy cafile ca ca[] strict-ssl offline prefer-offline audit fund
		replace-registry-host nodedir omit-lockfile-registry-resolved fetch-retries fetch-timeout`
	pipKeys   = `index-url extra-index-url trusted-host find-links no-index proxy cert timeout retries`
	cargoKeys = `replace-with registry local-registry directory git branch tag rev index protocol default
		proxy cainfo timeout multiplexing offline retry git-fetch-with-cli`
	mavenElements = `settings offline pluginGroups pluginGroup mirrors mirror mirrorOf blocked id name url layout
		proxies proxy active protocol host port nonProxyHosts profiles profile activation activeByDefault activeProfiles activeProfile
		repositories repository pluginRepositories pluginRepository releases snapshots enabled updatePolicy checksumPolicy`
)

// settingsFiles returns the files that a home starts with, by name. One that its tool could not read is left out.
func (h *host) settingsFiles() map[string][]byte {
	cargo := h.location("CARGO_HOME", ".cargo")
	return map[string][]byte{
		".npmrc": h.filterINI(readFirst(h.location("NPM_CONFIG_USERCONFIG", ".npmrc")), npmKeys),
		".pip/pip.conf": h.filterINI(readFirst(os.Getenv("PIP_CONFIG_FILE"),
			filepath.Join(h.location("XDG_CONFIG_HOME", ".config"), "pip/pip.conf"), h.inHome(".pip/pip.conf")), pipKeys),
		".cargo/config.toml": h.filterCargo(readFirst(filepath.Join(cargo, "config"), filepath.Join(cargo, "config.toml"))),
		".m2/settings.xml":   h.filterMaven(readFirst(h.inHome(".m2/settings.xml"))),
	}
}

func readFirst(paths ...string) []byte {
	for _, path := range paths {
		if data, err := os.ReadFile(path); err == nil && filepath.IsAbs(path) {
			return bytes.TrimPrefix(data, []byte("\ufeff"))
		}
	}
	return nil
}

// carrySetting is carryValue for a file's value, which may also be the path of a certificate or a mirror.
func (h *host) carrySetting(value string) string {
	h.allow(strings.Trim(value, " \t\r\n\"'"))
	return h.carryValue(value)
}

func (h *host) filterINI(data []byte, keys string) []byte {
	var kept []byte
	var keeping bool
	for line := range strings.Lines(string(data)) {
		line = strings.TrimRight(line, "\r\n")
		if key, value, ok := strings.Cut(line, ":"); ok && isListed(keys, strings.TrimRight(key, " ")) { // pip takes a colon too
			line = key + "=" + value
		}
		key, value, assigns := strings.Cut(line, "=")
		switch name := strings.ReplaceAll(strings.TrimSpace(key), "_", "-"); {
		case strings.HasPrefix(line, "[") && !assigns:
			keeping = false
		case assigns:
			keeping = isListed(keys, name) || strings.HasPrefix(name, "@") && strings.HasSuffix(name, ":registry")
			if !keeping {
				continue
			}
			line = key + "=" + h.carrySetting(value)
		case keeping && strings.TrimLeft(line, " \t") != line && !strings.ContainsAny(line, "#;"): // the value goes on
			line = h.carrySetting(line)
		default:
			continue
		}
		kept = append(kept, line+"\n"...)
	}
	return kept
}

func (h *host) filterCargo(data []byte) []byte {
	var config map[string]any
	if toml.Unmarshal(data, &config) != nil {
		return nil
	}
	for name := range config {
		if !isListed("source registries registry http net", name) {
			delete(config, name)
		}
	}
	h.filterTable(config)
	kept, _ := toml.Marshal(config) // it was TOML a moment ago
	return kept
}

func (h *host) filterTable(table map[string]any) {
	for key, value := range table {
		if inner, nested := value.(map[string]any); nested {
			h.filterTable(inner)
		} else if !isListed(cargoKeys, key) {
			delete(table, key)
		} else if text, isText := value.(string); isText {
			table[key] = h.carrySetting(text)
		}
	}
}

// element is a part of Maven's settings.
type element struct {
	XMLName  xml.Name
	Text     string    `xml:",chardata"`
	Children []element `xml:",any"`
}

func parseMaven(data []byte) (settings element, err error) {
	decoder := xml.NewDecoder(bytes.NewReader(data))
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil } // the values are ASCII
	err = decoder.Decode(&settings)
	return settings, err
}

func (h *host) filterMaven(data []byte) []byte {
	settings, err := parseMaven(data)
	if err != nil {
		return nil
	}
	kept, _ := xml.Marshal(h.filterElement(settings)) // it was XML a moment ago
	return kept
}

func (h *host) filterElement(e element) element {
	kept := element{XMLName: xml.Name{Local: e.XMLName.Local}, Text: h.carryValue(strings.TrimSpace(e.Text))}
	for _, child := range e.Children {
		if isListed(mavenElements, child.XMLName.Local) {
			kept.Children = append(kept.Children, h.filterElement(child))
		}
	}
	return kept
}

// mavenRepository returns the user's local repository.
func (h *host) mavenRepository() string {
	var custom string
	settings, _ := parseMaven(readFirst(h.inHome(".m2/settings.xml"))) // most users have none
	for _, child := range settings.Children {
		if child.XMLName.Local == "localRepository" {
			custom = strings.ReplaceAll(strings.TrimSpace(child.Text), "${user.home}", h.home)
		}
	}
	return cmp.Or(custom, h.inHome(".m2/repository"))
}
