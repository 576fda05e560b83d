package main

import (
	"fmt"

	"omk-ci/runner/spec"
)

type schemaCmd struct {
	jsonFlag // the schema is JSON with or without it
}

func (schemaCmd) Help() string {
	return `Example:

    omk-ci schema > omk.schema.json

Then start a spec with the line "# yaml-language-server: $schema=omk.schema.json".`
}

func (schemaCmd) Run() error {
	schema, err := spec.Schema()
	if err == nil {
		_, err = fmt.Printf("%s\n", schema)
	}
	return err
}
