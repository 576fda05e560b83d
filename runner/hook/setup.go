package hook

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// Changes is what Install or Remove did in a Kimi home.
type Changes struct {
	Home    string   `json:"home"`
	Written []string `json:"written"`
	Removed []string `json:"removed"`
	Kept    []string `json:"kept"` // skills of the user's that have the name of one of ours
}

func newChanges(home string) *Changes {
	return &Changes{Home: home, Written: []string{}, Removed: []string{}, Kept: []string{}}
}

// KimiHome returns the folder in which the user's Kimi keeps its config.
func KimiHome() (string, error) {
	if home := os.Getenv("KIMI_CODE_HOME"); home != "" {
		return filepath.Abs(home)
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".kimi-code"), err
}

func events() []string { return []string{sessionStart, promptSubmit, stop} }

func configFile(home string) string { return filepath.Join(home, "config.toml") }

func installedSkill(home, name string) string { return filepath.Join(home, "skills", name, "SKILL.md") }

// Install registers this program's hooks and skills. It changes no other byte of the config, and
// nothing at all where they are in place.
func Install(home string, handler Handler) (*Changes, error) {
	command, err := handler.command()
	if err != nil {
		return nil, err
	}
	file := configFile(home)
	current, err := readConfig(file)
	if err != nil {
		return nil, err
	}
	changes := newChanges(home)
	if own := current.ownHooks(); len(own) != len(events()) || !covers(own, command) {
		text, err := current.reinstalled(command)
		if err != nil {
			return nil, fmt.Errorf("%s: cannot add hooks, so nothing was changed; `hooks` must be a list: %w", file, err)
		}
		if err := changes.write(file, text); err != nil {
			return nil, err
		}
	}
	return changes, changes.eachSkill(func(name, file, text string) error {
		if wanted := skillSource(name) + "\n" + skillMark + "\n"; text != wanted {
			return changes.write(file, wanted)
		}
		return nil
	})
}

// reinstalled returns a valid config that holds our hooks once, with this command.
func (c config) reinstalled(command string) (string, error) {
	others, err := parseConfig(c.without(c.ownHooks()))
	if err != nil {
		return "", err
	}
	text, err := others.with(events(), command)
	if err == nil {
		_, err = parseConfig(text)
	}
	return text, err
}

// Remove undoes Install.
func Remove(home string) (*Changes, error) {
	file := configFile(home)
	current, err := readConfig(file)
	if err != nil {
		return nil, err
	}
	changes := newChanges(home)
	if text := current.without(current.ownHooks()); text != current.text {
		if _, err := parseConfig(text); err != nil {
			return nil, fmt.Errorf("%s: cannot take the hooks out, so nothing was changed; delete them by hand: %w", file, err)
		}
		if _, notLink := os.Readlink(file); text == "" && notLink != nil {
			err = changes.remove(file)
		} else {
			err = changes.write(file, text)
		}
		if err != nil {
			return nil, err
		}
	}
	return changes, changes.eachSkill(func(_, file, text string) error {
		if text == "" {
			return nil
		}
		err := changes.remove(file)
		for _, dir := range []string{filepath.Dir(file), filepath.Dir(filepath.Dir(file))} {
			_ = syscall.Rmdir(dir) // refuses a link, and a folder that holds more
		}
		return err
	})
}

// readConfig takes a missing file for an empty one.
func readConfig(file string) (config, error) {
	data, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return config{}, err
	}
	c, err := parseConfig(string(data))
	if err != nil {
		return c, fmt.Errorf("%s is not valid TOML in UTF-8; mend it first: %w", file, err)
	}
	return c, nil
}

// eachSkill visits each skill that is ours or missing, with its installed text.
func (c *Changes) eachSkill(visit func(name, file, text string) error) error {
	for _, name := range skillNames() {
		file := installedSkill(c.Home, name)
		data, err := os.ReadFile(file)
		if err == nil && !strings.Contains(string(data), skillMark) {
			c.Kept = append(c.Kept, file)
		} else if err == nil || errors.Is(err, fs.ErrNotExist) {
			err = visit(name, file, string(data))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// write keeps a file's permissions, and writes through a link. A new file is private, as a config gets a key.
func (c *Changes) write(file, text string) error {
	c.Written = append(c.Written, file)
	info, err := os.Stat(file)
	if errors.Is(err, fs.ErrNotExist) {
		return errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(text), 0o600))
	} else if err != nil {
		return err
	}
	target, err := filepath.EvalSymlinks(file)
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(filepath.Dir(target))
	if err != nil {
		return err
	}
	defer root.Close()
	return replaceFile(root, filepath.Base(target), []byte(text), info.Mode().Perm())
}

func (c *Changes) remove(file string) error {
	c.Removed = append(c.Removed, file)
	return os.Remove(file)
}

// String lists the changes, one on a line.
func (c *Changes) String() string {
	var text strings.Builder
	list := func(format string, files []string) {
		for _, file := range files {
			fmt.Fprintf(&text, format, file)
		}
	}
	list("wrote %s\n", c.Written)
	list("removed %s\n", c.Removed)
	list("kept %s, which is your own\n", c.Kept)
	if len(c.Written)+len(c.Removed) == 0 {
		text.WriteString("nothing to change in " + c.Home + "\n")
	}
	return text.String()
}
