package spec

import (
	"encoding/json"
	"reflect"

	"github.com/google/jsonschema-go/jsonschema"

	"omk-ci/evidence"
)

// Schema returns the JSON Schema of a spec, for editors. It comes from the types that Decode fills.
func Schema() ([]byte, error) {
	schema := schemaOf(reflect.TypeFor[Spec]())
	schema.Schema, schema.Title = "http://json-schema.org/draft-07/schema#", "omk-ci spec"
	schema.Properties[schemaKey] = &jsonschema.Schema{Type: "string", Description: "Where an editor finds this schema."}
	for _, task := range schema.Properties["tasks"].AnyOf {
		if task.Items != nil {
			task = task.Items
		}
		task.Required = []string{"id"}
	}
	return json.MarshalIndent(schema, "", "  ")
}

// schemaOf mirrors binder.value, which is laxer than the types alone would say.
func schemaOf(t reflect.Type) *jsonschema.Schema {
	switch t {
	case reflect.TypeFor[evidence.Duration]():
		return &jsonschema.Schema{Type: "string", Pattern: `^([0-9]*\.?[0-9]+(ns|us|µs|ms|s|m|h))+$`}
	case reflect.TypeFor[Policy]():
		return enum(policies())
	}
	switch t.Kind() {
	case reflect.Pointer:
		return schemaOf(t.Elem())
	case reflect.Slice:
		return &jsonschema.Schema{AnyOf: []*jsonschema.Schema{{Type: "array", Items: schemaOf(t.Elem())}, schemaOf(t.Elem())}}
	case reflect.Map:
		return &jsonschema.Schema{Type: "object", AdditionalProperties: schemaOf(t.Elem())}
	case reflect.Struct:
		return objectSchema(t)
	case reflect.String:
		return &jsonschema.Schema{Types: []string{"string", "number", "boolean"}}
	case reflect.Bool:
		return &jsonschema.Schema{Type: "boolean"}
	case reflect.Float64:
		return &jsonschema.Schema{Type: "number", Minimum: new(0.0)}
	default:
		return &jsonschema.Schema{Type: "integer", Minimum: new(0.0)}
	}
}

func objectSchema(t reflect.Type) *jsonschema.Schema {
	keys, texts := keysOf(t), descriptions()[t.Name()]
	schema := &jsonschema.Schema{
		Type:                 "object",
		Properties:           map[string]*jsonschema.Schema{},
		PropertyOrder:        keys.names,
		AdditionalProperties: &jsonschema.Schema{Not: &jsonschema.Schema{}},
	}
	for name, index := range keys.index {
		schema.Properties[name] = schemaOf(t.FieldByIndex(index).Type)
	}
	if t == reflect.TypeFor[evidence.Gate]() {
		schema.Properties["type"], schema.Required = enum(evidence.Types()), []string{"type"}
	}
	for name, property := range schema.Properties {
		property.Description = texts[name]
	}
	return schema
}

func enum(names []string) *jsonschema.Schema {
	schema := &jsonschema.Schema{Type: "string"}
	for _, name := range names {
		schema.Enum = append(schema.Enum, name)
	}
	return schema
}
