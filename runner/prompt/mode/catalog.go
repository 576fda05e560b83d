package mode

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strings"
)

// Catalog is the modes of one repository.
type Catalog struct {
	modes []Mode // only a user's have their Text
}

// Load returns the built-in modes and the repository's own, with the named ones turned off.
func Load(repo fs.FS, disabled []string) (*Catalog, error) {
	own, err := readConfig(repo)
	if err != nil {
		return nil, err
	}
	catalog := Builtin()
	for _, m := range own {
		catalog.add(m)
	}
	for _, keyword := range disabled {
		m := catalog.find(keyword)
		if m == nil {
			return nil, fmt.Errorf("disabled_keywords: there is no mode %q; the modes are %s", keyword, strings.Join(catalog.names(), ", "))
		}
		m.Disabled = true
	}
	if catalog.find(Ultrawork).Disabled || catalog.find(Hyperplan).Disabled {
		catalog.find(Combined).Disabled = true
	}
	return catalog, nil
}

// Builtin returns the catalog of a repository that has no modes of its own.
func Builtin() *Catalog { return &Catalog{modes: builtins()} }

// Modes lists every mode, disabled ones too, without its text.
func (c *Catalog) Modes() []Mode {
	modes := slices.Clone(c.modes)
	for i := range modes {
		modes[i].Text = ""
	}
	return modes
}

// add lets a mode that replaces another keep that one's name and keywords.
func (c *Catalog) add(own Mode) {
	m := c.find(own.Name)
	if m == nil {
		c.modes = append(c.modes, Mode{Name: own.Name, Label: own.Name, Keywords: []string{own.Name}})
		m = &c.modes[len(c.modes)-1]
	}
	m.File, m.Text = own.File, own.Text
	m.Label, m.Emoji, m.Description = cmp.Or(own.Label, m.Label), cmp.Or(own.Emoji, m.Emoji), cmp.Or(own.Description, m.Description)
}

func (c *Catalog) find(keyword string) *Mode {
	keyword = strings.ToLower(keyword)
	for i, m := range c.modes {
		if m.Name == keyword || slices.Contains(m.Keywords, keyword) {
			return &c.modes[i]
		}
	}
	return nil
}

func (c *Catalog) names() []string {
	names := make([]string, len(c.modes))
	for i, m := range c.modes {
		names[i] = m.Name
	}
	return names
}

func (c *Catalog) text(m Mode, who Agent) string {
	switch {
	case m.File != "":
		return m.Text
	case m.Name == Combined:
		return builtinText(Combined, who) + "\n\n" + c.text(*c.find(Hyperplan), who) + "\n\n" + c.text(*c.find(Ultrawork), who)
	default:
		return builtinText(m.Name, who)
	}
}
