package spec

import (
	"strings"
	"testing"
)

const fullDAG = `{"runId": "r1", "nodes": [
 {"id": "bootstrap", "name": "Start", "role": "omk", "dependsOn": [], "maxRetries": 1},
 {"id": "cache", "name": "Add a cache", "role": "architect", "dependsOn": ["bootstrap"], "maxRetries": 3, "retries": 9, "timeoutMs": 300000,
  "status": "done", "routing": {"any": ["thing"]}, "required": [{"type": "diff-nonempty"}],
  "outputs": [{"name": "source", "gate": "file-exists", "ref": "src/lru.js"}, {"name": "tests", "gate": "test-pass"},
   {"name": "lint", "gate": "command-pass", "ref": "lint"}, {"name": "extra", "gate": "test-pass", "required": false}, {"name": "notes"}]},
 {"id": "look", "name": "Review it", "role": "security", "dependsOn": ["cache"], "maxRetries": 4, "timeoutPreset": "quick",
  "failurePolicy": {"skipOnFailure": true, "retryable": false, "fallbackRole": "coder"}, "outputs": [{"name": "notes", "gate": "review-pass"}]},
 {"id": "doc", "name": "Document it", "role": "writer", "dependsOn": [], "retries": 2, "outputs": [{"gate": "test-pass", "ref": "make doc", "required": false}]}],
 "evidence": [{"node": "look", "required": [{"type": "command-pass", "command": "make"}]}]}`

func TestDAG(t *testing.T) {
	s := mustDecode(t, fullDAG)
	wantJSON(t, s.Tasks, `[{"id":"cache","prompt":"Add a cache","role":"coder","on_failure":"block","retries":2,"timeout":"5m0s","allow_empty":true,`+
		`"gates":[{"type":"file-exists","path":"src/lru.js"},{"type":"command-pass","command":"npm test"},{"type":"command-pass","command":"npm run lint"},{"type":"diff-nonempty"}]},`+
		`{"id":"look","prompt":"Review it","role":"reviewer","needs":["cache"],"on_failure":"ignore","retries":0,"timeout":"30s",`+
		`"gates":[{"type":"summary-present"},{"type":"command-pass","command":"make"}]},`+
		`{"id":"doc","prompt":"Document it","role":"docs","on_failure":"ignore","retries":2,"timeout":"30m0s","gates":[{"type":"command-pass","command":"make doc"}]}]`)
	for _, want := range []string{`job.yaml:1: the key "runId"`, `"extra" is not required`, "fallbackRole", "implies no review"} {
		if !strings.Contains(strings.Join(s.Warnings, "\n"), want) {
			t.Errorf("no warning with %q in %q", want, s.Warnings)
		}
	}
}

func TestDAGRefusals(t *testing.T) {
	for _, c := range []struct{ from, to, want string }{
		{`"review-pass"`, `"vibes"`, `dag.json:8:|unknown gate "vibes"`},
		{`["cache"]`, `["cach"]`, `dag.json:7:|did you mean "cache"?`},
		{`"node": "look"`, `"node": "lock"`, `dag.json:10:|did you mean "look"?`},
		{`"maxRetries": 3`, `"maxRetries": 0`, "counts attempts"},
		{`"quick"`, `"quik"`, `did you mean "quick"?`},
		{`"src/lru.js"`, `"../x"`, "dag.json:5:|leaves the repository"},
		{`"evidence"`, `"evidense"`, `did you mean "evidence"?`},
		{`"Review it"`, `""`, "has no name"},
		{`"runId"`, `"tasks"`, "both nodes and tasks"},
	} {
		_, err := Decode("dag.json", []byte(strings.Replace(fullDAG, c.from, c.to, 1)))
		wantError(t, err, strings.Split(c.want, "|")...)
	}
}
