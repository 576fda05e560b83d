package mode

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"text/tabwriter"
)

// Catalog is the modes of one repository.
type Catalog struct {
	modes []Mode // only a user's have their Text
}

// Load returns the built-in modes and the repository's own, with the named ones turned off.
// Even with an error it returns the modes that it could make sense of, which a hook goes on with.
func Load(repo fs.FS, disabled []string) (*Catalog, error) {
	catalog := &Catalog{modes: builtins()}
	own, err := readConfig(repo)
	for _, m := range own {
		catalog.add(m)
	}
	for _, keyword := range disabled {
		if m := catalog.find(keyword); m != nil {
			m.Disabled = true
		} else if err == nil {
			err = catalog.unknown("disabled_keywords", keyword)
		}
	}
	if catalog.find(Ultrawork).Disabled || catalog.find(Hyperplan).Disabled {
		catalog.find(Combined).Disabled = true
	}
	return catalog, err
}

// Allow turns off every mode but the named ones. A nil list allows all.
func (c *Catalog) Allow(keywords []string) error {
	allowed := map[string]bool{}
	for _, keyword := range keywords {
		m := c.find(keyword)
		if m == nil {
			return c.unknown("enabled_expansions", keyword)
		}
		allowed[m.Name] = true
	}
	for i, m := range c.modes {
		c.modes[i].Disabled = m.Disabled || keywords != nil && !allowed[m.Name]
	}
	return nil
}

func (c *Catalog) unknown(key, keyword string) error {
	return fmt.Errorf("%s: there is no mode %q; the modes are %s", key, keyword, strings.Join(c.names(), ", "))
}

// Modes lists every mode, disabled ones too, without its text.
func (c *Catalog) Modes() []Mode {
	modes := slices.Clone(c.modes)
	for i := range modes {
		modes[i].Text = ""
	}
	return modes
}

// Table lists the modes for people, one on a line.
func Table(modes []Mode) string {
	var table strings.Builder
	columns := tabwriter.NewWriter(&table, 0, 0, 2, ' ', 0)
	for _, m := range modes {
		// The emoji is in the last column, for tabwriter does not know how wide one is.
		about := strings.TrimSpace(m.Emoji + " " + cmp.Or(m.Description, m.Label))
		if m.File != "" {
			about += " (" + m.File + ")"
		}
		if m.Disabled {
			about += " (disabled)"
		}
		fmt.Fprintf(columns, "%s\t%s\t%s\n", m.Name, strings.Join(m.Keywords, ", "), about)
	}
	_ = columns.Flush() // a strings.Builder takes every write
	return table.String()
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
