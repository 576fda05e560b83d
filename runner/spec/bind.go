package spec

import (
	"encoding"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
)

// schemaKey is how a JSON file tells an editor where its schema is.
const schemaKey = "$schema"

// DecodeYAML reads YAML or JSON into the value that into points at, as strictly as a spec, by its yaml tags.
// A single value serves as a list of one, numbers are never negative, and a field of type any is skipped.
// A Validator then checks itself.
func DecodeYAML(name string, data []byte, into any) error {
	top, err := parse(name, data)
	if err != nil {
		return err
	}
	if err := bind(top, into); err != nil {
		return err
	}
	if own, ok := into.(Validator); ok {
		return own.Validate(Place{top})
	}
	return nil
}

// bind stands in for the YAML library's decoding, whose messages name Go types and know no cure.
func bind(top place, into any) error {
	return binder{}.value(top, "the file", reflect.ValueOf(into).Elem())
}

// binder remembers the keys of each struct type.
type binder map[reflect.Type]keySet

// value stores the node at p, which the file calls name, in target.
func (b binder) value(p place, name string, target reflect.Value) error {
	p.node = resolve(p.node)
	if isNull(p.node) || target.Kind() == reflect.Interface {
		return nil
	}
	if _, isText := reflect.TypeAssert[encoding.TextUnmarshaler](target.Addr()); isText {
		return scalar(p, name, target)
	}
	switch target.Kind() {
	case reflect.Pointer:
		target.Set(reflect.New(target.Type().Elem()))
		return b.value(p, name, target.Elem())
	case reflect.Slice:
		return b.list(p, name, target)
	case reflect.Map:
		return b.table(p, name, target)
	case reflect.Struct:
		return b.fields(p, name, target)
	default:
		return scalar(p, name, target)
	}
}

func (b binder) list(p place, name string, target reflect.Value) error {
	nodes := items(p.node)
	target.Set(reflect.MakeSlice(target.Type(), len(nodes), len(nodes)))
	for i, node := range nodes {
		if isNull(resolve(node)) {
			return p.at(node).problem("an item of "+name+" is empty", "fill it in, or remove it")
		}
		if err := b.value(p.at(node), name, target.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

func (b binder) table(p place, name string, target reflect.Value) error {
	if p.node.Kind != yaml.MappingNode {
		return p.problem(name+" takes names and values, not "+describe(p.node), "write it as {NAME: value}")
	}
	target.Set(reflect.MakeMap(target.Type()))
	for key, node := range entries(p.node) {
		index, value := reflect.ValueOf(key.Value).Convert(target.Type().Key()), reflect.New(target.Type().Elem()).Elem()
		if err := b.value(p.at(node), key.Value, value); err != nil {
			return err
		}
		if !target.MapIndex(index).IsValid() {
			target.SetMapIndex(index, value)
		}
	}
	return nil
}

func (b binder) fields(p place, name string, target reflect.Value) error {
	keys, known := b[target.Type()]
	if !known {
		keys = keysOf(target.Type())
		b[target.Type()] = keys
	}
	if p.node.Kind != yaml.MappingNode {
		return p.problem(name+" takes keys and values, not "+describe(p.node), "write key: value, with the keys "+strings.Join(keys.names, ", "))
	}
	set := map[string]bool{schemaKey: true}
	for key, node := range entries(p.node) {
		if set[key.Value] {
			continue
		}
		index, known := keys.index[key.Value]
		if !known {
			return p.at(key).problem(fmt.Sprintf("unknown key %q in %s", key.Value, name), keys.cure(key.Value))
		}
		set[key.Value] = true
		if err := b.value(p.at(node), key.Value, target.FieldByIndex(index)); err != nil {
			return err
		}
	}
	return nil
}

func scalar(p place, name string, target reflect.Value) error {
	text := p.node.Value
	if p.node.Kind != yaml.ScalarNode {
		return p.problem(name+" takes a single value, not "+describe(p.node), `put quotes around text that starts with [ or {, or that holds ": "`)
	}
	if own, ok := reflect.TypeAssert[encoding.TextUnmarshaler](target.Addr()); ok {
		if err := own.UnmarshalText([]byte(text)); err != nil {
			return p.problem(name+": "+err.Error(), "")
		}
		return nil
	}
	switch target.Kind() {
	case reflect.String:
		target.SetString(text)
		return checkText(p, name)
	case reflect.Bool:
		return boolean(p, name, target)
	default:
		return number(p, name, target)
	}
}

func boolean(p place, name string, target reflect.Value) error {
	switch strings.ToLower(p.node.Value) {
	case "true", "yes", "on":
		target.SetBool(true)
	case "false", "no", "off":
		target.SetBool(false)
	default:
		return p.problem(name+" is true or false, not "+describe(p.node), "write true or false")
	}
	return nil
}

func number(p place, name string, target reflect.Value) error {
	const largestExact = 1 << 53
	value, err := strconv.ParseFloat(strings.ReplaceAll(p.node.Value, "_", ""), 64)
	switch {
	case err != nil || math.IsNaN(value):
		return p.problem(name+" takes a number, not "+describe(p.node), "write digits with no unit or comma")
	case value < 0:
		return p.problem(name+" cannot be negative", "write 0 or more")
	case value > largestExact:
		return p.problem(name+" is too large", "write a smaller number")
	case target.CanFloat():
		target.SetFloat(value)
	case value != math.Trunc(value):
		return p.problem(name+" takes a whole number, not "+describe(p.node), "leave out the fraction")
	default:
		target.Set(reflect.ValueOf(value).Convert(target.Type()))
	}
	return nil
}

// checkText refuses text that no program can be given, or that a " #" has probably cut short.
func checkText(p place, name string) error {
	text, comment := p.node.Value, p.node.LineComment
	if strings.ContainsRune(text, 0) {
		return p.problem(name+" holds a NUL character", `remove it; in double quotes, write a backslash as \\`)
	}
	if p.node.Style != 0 || comment == "" {
		return nil
	}
	cut := len(comment) > 1 && !strings.ContainsAny(comment[1:2], " \t#") // as in "fix issue #12"
	switch name {
	case "prompt", "goal":
	case "command", "setup", "pattern":
		for _, quote := range []string{`"`, `'`} {
			cut = cut || strings.Count(text, quote)%2 == 1 && strings.Count(comment, quote)%2 == 1
		}
	default:
		return nil
	}
	if cut {
		return p.problem(fmt.Sprintf(`YAML reads " #" as the start of a comment, so %s would end after %q`, name, text),
			"put quotes around the whole value; if the rest is a comment, move it to a line of its own")
	}
	return nil
}

func describe(node *yaml.Node) string {
	switch node.Kind {
	case yaml.SequenceNode:
		return "a list"
	case yaml.MappingNode:
		return "keys and values"
	default:
		return strconv.Quote(node.Value)
	}
}
