package spec

import "testing"

const userSpec = "goal: g\nbudget: {tokens: 9}\ndefaults: {gates: {type: diff-nonempty}}\ngates: {type: command-pass, command: make}"

func TestAdoptTakesOnlyTasksAndGates(t *testing.T) {
	s := mustDecode(t, userSpec)
	if err := s.Adopt("plan", []byte("budget: {tokens: 99}\ngates: {type: file-exists, path: a}\ntasks: [{id: a, prompt: p, retries: 9, timeout: 9h}]")); err != nil {
		t.Fatal(err)
	}
	wantJSON(t, []any{s.Budget, s.Gates, s.Tasks, len(s.Warnings)}, `[{"tokens":9},[{"type":"command-pass","command":"make"},{"type":"file-exists","path":"a"}],`+
		`[{"id":"a","prompt":"p","role":"coder","on_failure":"block","retries":1,"timeout":"30m0s","gates":[{"type":"diff-nonempty"}]}],1]`)
}

func TestAdoptRefusesWhatWeakens(t *testing.T) {
	for keys, want := range map[string]string{
		"may_change: '**'":   "remove may_change",
		"on_failure: ignore": "remove on_failure",
		"agent: {model: m}":  "remove agent",
		"done: true":         "remove done",
		"needs: b":           "which is no task",
		"gates: {type: file-exists, path: a, hidden: '**'}": "remove hidden",
	} {
		s := mustDecode(t, userSpec)
		wantError(t, s.Adopt("plan", []byte("tasks:\n  - {id: a, prompt: p, "+keys+"}")), "plan:2:", want)
		wantJSON(t, s.Tasks, "null")
	}
	wantError(t, mustDecode(t, userSpec).Adopt("plan", []byte("tasks: []")), "no tasks")
}
