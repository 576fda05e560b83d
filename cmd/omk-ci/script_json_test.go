package main

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// jsonFields checks fields of the last stdout: json PATH=VALUE... A path is keys and indexes joined by dots,
// and # is a list's length. PATH=>NAME sets a variable instead.
func jsonFields(ts *testscript.TestScript, _ bool, args []string) {
	var document any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &document))
	for _, arg := range args {
		path, want, _ := strings.Cut(arg, "=")
		got := fieldAt(document, strings.Split(path, "."))
		if name, capture := strings.CutPrefix(want, ">"); capture {
			ts.Setenv(name, got)
		} else if got != want {
			ts.Fatalf("%s is %q, want %q", path, got, want)
		}
	}
}

func fieldAt(value any, path []string) string {
	for _, step := range path {
		switch holder := value.(type) {
		case map[string]any:
			value = holder[step]
		case []any:
			value = nil
			if index, err := strconv.Atoi(step); step == "#" {
				value = len(holder)
			} else if err == nil && index < len(holder) {
				value = holder[index]
			}
		}
	}
	if value == nil {
		return ""
	}
	return fmt.Sprint(value)
}
