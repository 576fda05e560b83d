package prompt

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"omk-ci/evidence/textfile"
)

// RolesDir holds a user's roles, each as NAME.md.
const RolesDir = ".omk/roles"

//go:embed roles
var builtinRoles embed.FS

// Role is the part of a system prompt that says who the worker is.
type Role struct {
	Name         string
	Instructions string
	ReadOnly     bool // its changes never land
}

// Roles holds roles by name.
type Roles map[string]Role

// Names lists the roles in alphabetical order.
func (r Roles) Names() []string { return slices.Sorted(maps.Keys(r)) }

// LoadRoles returns the built-in roles and the repository's own. One that replaces a read-only role stays read-only.
func LoadRoles(repo fs.FS) (Roles, error) {
	roles := Roles{}
	if err := errors.Join(roles.read(builtinRoles, "roles"), roles.read(repo, RolesDir)); err != nil {
		return nil, err
	}
	return roles, nil
}

func (r Roles) read(files fs.FS, dir string) error {
	entries, err := fs.ReadDir(files, dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, entry := range entries {
		name, ok := strings.CutSuffix(entry.Name(), ".md")
		if !ok || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		file := path.Join(dir, entry.Name())
		text, err := textfile.ReadFS(files, file)
		if err != nil {
			return err
		}
		if r[name], err = parseRole(file, text, Role{Name: name, ReadOnly: r[name].ReadOnly}); err != nil {
			return err
		}
	}
	return nil
}

// frontMatter takes name and description so that a file can also serve as one of Kimi's agents.
type frontMatter struct {
	ReadOnly    *bool  `yaml:"read_only"`
	Name        string `yaml:"name"`
	Description string `yaml:"description"`
}

// parseRole fills in the role from the text of its file.
func parseRole(file, text string, role Role) (Role, error) {
	head, body, err := splitFrontMatter(text)
	if err != nil {
		return role, fmt.Errorf("%s:1: %w", file, err)
	}
	var settings frontMatter
	if head != "" {
		if err := yaml.Load([]byte(head), &settings, yaml.WithKnownFields()); err != nil {
			return role, fmt.Errorf("%s:%d: front matter takes only read_only (true or false), name and description", file, lineOf(err))
		}
	}
	if settings.ReadOnly != nil {
		if role.ReadOnly && !*settings.ReadOnly {
			return role, fmt.Errorf("%s: the %s is always read-only; give a role that writes another name", file, role.Name)
		}
		role.ReadOnly = *settings.ReadOnly
	}
	if role.Instructions = strings.TrimSpace(body); role.Instructions == "" {
		return role, fmt.Errorf("%s holds no instructions; write some, or delete the file", file)
	}
	return role, nil
}

// splitFrontMatter leaves the opening line in head, so that YAML counts lines as the file does.
func splitFrontMatter(text string) (head, body string, err error) {
	offset, opened := 0, false
	for line := range strings.Lines(text) {
		rule := strings.TrimSpace(line) == "---"
		switch {
		case rule && opened:
			return text[:offset], text[offset+len(line):], nil
		case rule:
			opened = true
		case !opened && strings.TrimSpace(line) != "":
			return "", text, nil
		}
		offset += len(line)
	}
	if opened {
		return "", "", errors.New("the front matter has no closing --- line")
	}
	return "", text, nil
}

func lineOf(err error) int {
	if fault, ok := errors.AsType[*yaml.LoadError](err); ok {
		return max(1, fault.Mark.Line)
	}
	return 1
}
