package hook

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// config is Kimi's config.toml, with the places of its hooks. It is edited as text, because a
// TOML round trip loses comments. Hooks are known by their command, because Kimi's own edits may.
type config struct {
	text  string
	hooks []entry
	list  int // the offset after the bracket of `hooks = [`, or 0 where hooks are tables
}

// entry is one hook, from its header or brace to the end of its last value.
type entry struct {
	start, end     int
	event, command string
}

func parseConfig(text string) (config, error) {
	// Spaces in the place of a byte order mark keep the offsets true.
	data := []byte(text)
	if strings.HasPrefix(text, "\uFEFF") {
		copy(data, "   ")
	}
	if err := toml.Unmarshal(data, &map[string]any{}); err != nil {
		if fault, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := fault.Position()
			err = fmt.Errorf("line %d: %w", line, err)
		}
		return config{}, err
	}
	c := config{text: text}
	var parser unstable.Parser
	atTop, inHook := true, false
	for parser.Reset(data); parser.NextExpression(); {
		node := parser.Expression()
		switch {
		case node.Kind != unstable.KeyValue:
			atTop, inHook = false, node.Kind == unstable.ArrayTable && keyOf(node) == "hooks"
			if inHook {
				start := strings.LastIndex(text[:node.Child().Raw.Offset], "[[")
				c.hooks = append(c.hooks, entry{start: start})
			}
		case inHook:
			c.hooks[len(c.hooks)-1].take(node)
		case atTop && keyOf(node) == "hooks" && node.Value().Kind == unstable.Array:
			c.takeList(node)
		}
	}
	return c, parser.Error()
}

func (c *config) takeList(pair *unstable.Node) {
	start := int(pair.Raw.Offset)
	c.list = start + strings.IndexByte(c.text[start:], '[') + 1
	for items := pair.Value().Children(); items.Next(); {
		if table := items.Node(); table.Kind == unstable.InlineTable {
			hook := entry{start: int(table.Raw.Offset)}
			for pairs := table.Children(); pairs.Next(); {
				hook.take(pairs.Node())
			}
			c.hooks = append(c.hooks, hook)
		}
	}
}

func (e *entry) take(pair *unstable.Node) {
	e.end = int(pair.Raw.Offset + pair.Raw.Length)
	switch keyOf(pair) {
	case "event":
		e.event = string(pair.Value().Data)
	case "command":
		e.command = string(pair.Value().Data)
	}
}

func keyOf(node *unstable.Node) string {
	var names []string
	for key := node.Key(); key.Next(); {
		names = append(names, string(key.Node().Data))
	}
	return strings.Join(names, ".")
}

// with returns the text with a hook for each event added.
func (c config) with(events []string, command string) (string, error) {
	newline := "\n"
	if strings.Contains(c.text, "\r\n") {
		newline = "\r\n"
	}
	var added strings.Builder
	for _, event := range events {
		// No matcher: a user's mode can have any keyword.
		pairs, err := toml.Marshal(struct {
			Event   string `toml:"event"`
			Command string `toml:"command"`
			Timeout int    `toml:"timeout"`
		}{event, command, 10})
		if err != nil {
			return "", err
		}
		if c.list > 0 {
			added.WriteString("{" + strings.ReplaceAll(strings.TrimSpace(string(pairs)), "\n", ", ") + "},")
		} else {
			added.WriteString(strings.ReplaceAll("\n[[hooks]]\n"+string(pairs), "\n", newline))
		}
	}
	if c.list > 0 {
		return c.text[:c.list] + added.String() + c.text[c.list:], nil
	}
	return c.text + added.String(), nil
}

// without returns the text with the hooks cut out. It is the inverse of with.
func (c config) without(hooks []entry) string {
	text := c.text
	for _, hook := range slices.Backward(hooks) {
		before, after := text[:hook.start], text[hook.end:]
		if c.list > 0 {
			_, after, _ = strings.Cut(after, "}")
			if rest, ok := strings.CutPrefix(strings.TrimLeft(after, " \t\r\n"), ","); ok {
				after = rest
			}
		} else {
			_, after, _ = strings.Cut(after, "\n")
			// The line break before the header goes too, unless that would join two lines.
			if shorter := cutLineEnd(before); after == "" || shorter == "" || strings.HasSuffix(shorter, "\n") {
				before = shorter
			}
		}
		text = before + after
	}
	return text
}

func cutLineEnd(text string) string {
	return strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\r")
}
