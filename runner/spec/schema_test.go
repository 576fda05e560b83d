package spec

import (
	"encoding/json"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"go.yaml.in/yaml/v4"
)

func loadSchema(t *testing.T) *jsonschema.Schema {
	data, err := Schema()
	if err != nil {
		t.Fatal(err)
	}
	var schema jsonschema.Schema
	if err := json.Unmarshal(data, &schema); err != nil {
		t.Fatal(err)
	}
	return &schema
}

func TestSchemaDescribesEveryKey(t *testing.T) {
	var check func(schema *jsonschema.Schema)
	check = func(schema *jsonschema.Schema) {
		for _, form := range schema.AnyOf {
			check(form)
		}
		for name, property := range schema.Properties {
			if check(property); property.Description == "" {
				t.Errorf("the key %s has no description", name)
			}
		}
	}
	check(loadSchema(t))
}

func TestSchemaAgreesWithDecode(t *testing.T) {
	schema, err := loadSchema(t).Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	for text, valid := range map[string]bool{
		fullSpec:                         true,
		userSpec:                         true,
		`{"$schema": "omk.schema.json"}`: true,
		"defaults: {timeout: 1h30m}":     true,
		"defaults: {timeout: 30}":        false,
		"defaults: {retries: -1}":        false,
		"defaults: {on_failure: shrug}":  false,
		"repairs: 0.5":                   false,
		"agent: {brain: m}":              false,
		"tasks: [{prompt: p}]":           false,
		"gates: [{path: a}]":             false,
		"gates: [{type: vibes}]":         false,
		"env: [A]":                       false,
	} {
		var value any
		if err := yaml.Unmarshal([]byte(text), &value); err != nil {
			t.Fatal(err)
		}
		_, decodeErr := Decode("s.yaml", []byte(text))
		if schemaErr := schema.Validate(value); (schemaErr == nil) != valid || (decodeErr == nil) != valid {
			t.Errorf("%s\nschema: %v\nDecode: %v", text, schemaErr, decodeErr)
		}
	}
}
