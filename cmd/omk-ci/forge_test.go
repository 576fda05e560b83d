package main

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"os"
	"regexp"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"omk-ci/evidence/record"
)

// forge writes an edited event log with a valid hash chain: forge FROM TO PATTERN REPLACEMENT...
// A line that the replacements leave empty is dropped.
func forge(ts *testscript.TestScript, _ bool, args []string) {
	text := ts.ReadFile(args[0])
	for edits := args[2:]; len(edits) > 0; edits = edits[2:] {
		pattern := regexp.MustCompile(edits[0])
		if !pattern.MatchString(text) {
			ts.Fatalf("no event matches %s", pattern)
		}
		text = pattern.ReplaceAllString(text, edits[1])
	}
	var log []byte
	var last record.Event
	for _, line := range strings.FieldsFunc(text, func(r rune) bool { return r == '\n' }) {
		var event record.Event
		ts.Check(json.Unmarshal([]byte(line), &event))
		event.Seq, event.Prev = last.Seq+1, last.Prev
		data, err := json.Marshal(event)
		ts.Check(err)
		data = append(data, '\n')
		sum := sha256.Sum256(data)
		log, last = append(log, data...), record.Event{Seq: event.Seq, Prev: hex.EncodeToString(sum[:])}
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), log, 0o644))
}
