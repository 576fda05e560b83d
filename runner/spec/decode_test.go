package spec

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const fullSpec = `name: login
goal: Add password login # context
agent: {model: kimi, mcp: mcp.json}
setup: npm ci
env: {NODE_ENV: test, PORT: 8080, VERSION: 1.10}
secrets: [NPM_TOKEN]
protect: [migrations/**]
sandbox: {read: [/opt/data], write: []}
budget: {tokens: 2_000_000, usd: 5, time: 45m, prices: {input: 2, output: 8}}
defaults:
  timeout: 10m
  gates: [{type: command-pass, command: make lint}]
tasks:
  - &first
    id: 1
    prompt: |
      Write the service.
      Keep it small 😀.
    may_change: test/auth.test.ts
    gates:
      - {type: file-exists, path: src/auth/service.ts}
  - <<: *first
    id: résumé
    needs: 1
    retries: 0
    on_failure: ignore
    agent: {command: ./work}
gates:
  - type: command-pass
    command: "! grep -r TODO src"
repairs: 0
`

func mustDecode(t *testing.T, text string) *Spec {
	t.Helper()
	s, err := Decode("dir/job.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func asJSON(t *testing.T, value any) string {
	t.Helper()
	data, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func wantJSON(t *testing.T, value any, want string) {
	t.Helper()
	if got := asJSON(t, value); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("want an error with %q, got:\n%v", part, err)
		}
	}
}

func TestDecodeFillsDefaults(t *testing.T) {
	s := mustDecode(t, fullSpec)
	wantJSON(t, s.Tasks[1], `{"id":"résumé","prompt":"Write the service.\nKeep it small 😀.\n","role":"coder","agent":{"command":"./work"},`+
		`"needs":["1"],"on_failure":"ignore","retries":0,"timeout":"10m0s","may_change":["test/auth.test.ts"],`+
		`"gates":[{"type":"file-exists","path":"src/auth/service.ts"},{"type":"command-pass","command":"make lint"}]}`)
	wantJSON(t, []any{s.Setup, s.Env, s.Budget, s.Prices, s.Tasks[0].Retries, s.Tasks[0].Title(), s.AgentOf(s.Tasks[1])},
		`[["npm ci"],{"NODE_ENV":"test","PORT":"8080","VERSION":"1.10"},{"tokens":2000000,"usd":5,"time":"45m0s"},`+
			`{"input":2,"cached":2,"output":8},1,"Write the service.",{"command":"./work","mcp":"mcp.json"}]`)
}

func TestDefaultNeedsAndPrompt(t *testing.T) {
	s := mustDecode(t, "defaults: {prompt: p, needs: a}\ntasks: [{id: a}, {id: b}, {id: c, needs: []}]")
	wantJSON(t, []any{s.Name, s.Tasks[0].Needs, s.Tasks[1].Needs, s.Tasks[2].Needs, s.Tasks[2].Prompt}, `["job",null,["a"],null,"p"]`)
}

func TestEveryWayOfSavingGivesTheSameSpec(t *testing.T) {
	s := mustDecode(t, fullSpec)
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(fullSpec)
	tabbed, _ := json.MarshalIndent(s, "\t", "\t")
	for name, text := range map[string]string{
		"CRLF":         strings.ReplaceAll(fullSpec, "\n", "\r\n"),
		"BOM":          "\ufeff" + fullSpec,
		"UTF-16":       utf16,
		"markers":      "---\n" + fullSpec + "---\n",
		"JSON tabs":    "\ufeff\t" + string(tabbed),
		"JSON escapes": strings.NewReplacer("😀", `\ud83d\ude00`, "/", `\/`).Replace(string(tabbed)),
	} {
		t.Run(name, func(t *testing.T) { wantJSON(t, mustDecode(t, text), asJSON(t, s)) })
	}
}

func TestRefusals(t *testing.T) {
	const task = "tasks:\n  - id: a\n    prompt: p\n"
	const gate = "gates:\n  - type: command-pass\n    command: "
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 30; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 9))
	}
	for name, c := range map[string]struct{ text, want string }{
		"control character":   {task + "goal: a\x01b", "s.yaml:4:8: |invisible"},
		"YAML directive":      {"%YAML 1.2\n---\n" + task, "remove the %YAML line"},
		"PATH with itself":    {task + "env: {PATH: 'bin:$PATH'}", "s.yaml:4:|not expanded"},
		"id of a stored file": {"tasks: [{id: job.json, prompt: p}]", "a file in the run folder"},
		"unknown key":         {task + "    retires: 2", `s.yaml:4:5: unknown key "retires"|4 |     retires: 2|did you mean "retries"?`},
		"other tool":          {task + "    depends_on: b", `did you mean "needs"?`},
		"JSON key":            {"{\n\t\"é\": 1}", `s.yaml:2:2: unknown key "é"|use one of: name, goal`},
		"repeated key":        {task + "    id: b", `s.yaml:4:5:|already set on line 2`},
		"cycle":               {task + "    needs: b\n  - {id: b, prompt: p, needs: a}", "s.yaml:4:12:|a -> b -> a"},
		"needs itself":        {task + "    needs: a", "a -> a"},
		"unknown need":        {task + "  - {id: build, prompt: p}\n  - {id: c, prompt: p, needs: [a, biuld]}", `s.yaml:5:35:|did you mean "build"?`},
		"needs as text":       {task + "    needs: b, c", "as a list"},
		"repeated id":         {task + "  - {id: A, prompt: p}", `s.yaml:4:10:|repeated`},
		"no id":               {"tasks: [{prompt: p}]", "no id"},
		"unsafe id":           {"tasks: [{id: ../a, prompt: p}]", "cannot name a folder"},
		"long id":             {"tasks: [{prompt: p, id: " + strings.Repeat("a", 129) + "}]", "too long"},
		"helper id":           {"tasks: [{id: OMK-plan, prompt: p}]", "starts with omk-"},
		"no prompt":           {"tasks:\n  - id: a", `s.yaml:2:5: task "a" has no prompt`},
		"default id":          {"defaults: {id: a}", "id cannot have a default"},
		"policy":              {task + "    on_failure: ignor", `did you mean "ignore"?`},
		"path leaves":         {task + "    may_change: [a, ../b]", "s.yaml:4:21:|leaves the repository"},
		"gate path":           {"gates:\n  - type: file-exists\n    path: /etc/passwd", "s.yaml:3:11:|leaves the repository"},
		"gate type":           {"gates: [{type: test-pass}]", `did you mean "tests-pass"?`},
		"gate as text":        {"gates: [npm test]", `takes keys and values, not "npm test"`},
		"never runs":          {gate + "x\n    final: false", "would never run"},
		"bare tag":            {gate + "! grep x y", "s.yaml:3:14:|as a tag"},
		"named tag":           {gate + "!grep x y", "as a tag"},
		"anchored tag":        {gate + "&a ! grep x y", "as a tag"},
		"cut command":         {gate + "grep -q #include a.c", `s.yaml:3:14:|would end after "grep -q"`},
		"cut quote":           {gate + `grep "a # b" c`, "start of a comment"},
		"cut setup":           {"setup:\n  - echo #1", "start of a comment"},
		"cut goal":            {"goal: Fix issue #12", "start of a comment"},
		"test as list":        {gate + "[ -f x ]", "single value, not a list|put quotes"},
		"empty item":          {task + "  -\n", "s.yaml:4:|an item of tasks is empty"},
		"alias bomb":          {bomb, "limit of 32 MB"},
		"alias loop":          {"tasks: &a [*a]", "inside the anchor"},
		"merge text":          {"<<: x", "merges only"},
		"too large":           {strings.Repeat("#", 8<<20+1), "limit of 8 MB"},
		"too many":            {"tasks: [" + strings.Repeat("a,", MaxTasks+1) + "]", "limit of 10,000"},
		"too many items":      {"env: [" + strings.Repeat("a,", maxItems+1) + "]", "limit of 500,000"},
		"too many keys":       {strings.Repeat("?\n", maxItems+1), "limit of 500,000"},
		"fenced":              {"```yaml\nname: a\n```", "Markdown fence"},
		"no-break space":      {"name: a\ngoal:\u00a0b\nrepairs: 1", "no-break spaces"},
		"large defaults":      {"defaults: {prompt: " + strings.Repeat("p", 1<<16) + "}\ntasks: [" + strings.Repeat("{},", 600) + "]", "limit of 32 MB"},
		"no prices":           {"budget: {usd: 5}", "needs prices"},
		"prices twice":        {"prices: {input: 1}\nbudget: {prices: {input: 1}}", "set twice"},
		"model, command":      {"agent: {model: m, command: c}", "not both"},
		"env name":            {"env: {A-B: x}", "not a variable's name"},
		"model key":           {"secrets: KIMI_API_KEY", "never reaches a worker"},
		"job token":           {"env: {GITHUB_TOKEN: x}", "control of the CI job"},
		"runtime token":       {"secrets: [ACTIONS_RUNTIME_TOKEN]", "control of the CI job"},
		"broken setup":        {"setup: if true", "not valid shell"},
		"negative":            {task + "    retries: -1", "cannot be negative"},
		"fraction":            {"repairs: 1.5", "whole number"},
		"no unit":             {task + "    timeout: 30", "s.yaml:4:14:|with a unit"},
		"not a boolean":       {task + "    allow_empty: maybe", "true or false"},
		"colon in text":       {"goal: Fix: it", "s.yaml:1:|put quotes"},
		"tab":                 {"tasks:\n\t- id: a", "s.yaml:2:|not tabs"},
		"open quote":          {"goal: \"a\nname: b\n", "s.yaml:1:7:|close the quote"},
		"second document":     {"name: a\n---\nname: b", "second YAML document"},
		"empty":               {"# nothing\n", "the file is empty"},
		"Latin-1":             {"name: a\ngoal: caf\xe9", "s.yaml:2:|UTF-8"},
		"NUL":                 {`goal: "a\0"`, "NUL"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := Decode("s.yaml", []byte(c.text))
			wantError(t, err, strings.Split(c.want, "|")...)
		})
	}
}

func TestRealCommentsAreAllowed(t *testing.T) {
	s := mustDecode(t, "name: a #short\ngoal: Don't # it's fine\nsetup:\n  - npm ci # it's quick\n  - echo a#b\n  - 'echo #1' #quoted")
	wantJSON(t, s.Setup, `["npm ci","echo a#b","echo #1"]`)
}

func TestChecksAfterLoading(t *testing.T) {
	s := mustDecode(t, "tasks:\n  - {id: a, prompt: p, role: codr, gates: {type: diff-nonempty}}\n  - {id: b, prompt: p, done: true, gates: {type: file-exists, path: b}}")
	wantError(t, s.RequireTreeGate(), "job.yaml:2:", "could not fail")
	wantError(t, s.CheckRoles([]string{"coder"}), "job.yaml:2:30:", `did you mean "coder"?`)
	full := mustDecode(t, fullSpec)
	if err := full.RequireTreeGate(); err != nil {
		t.Error(err)
	}
	if err := full.CheckRoles([]string{"coder"}); err != nil {
		t.Error(err)
	}
}

// FuzzDecode checks that whatever loads survives being stored as JSON and shown as YAML.
func FuzzDecode(f *testing.F) {
	f.Add(fullSpec)
	f.Add(fullDAG)
	f.Add("defaults: {prompt: ' a\n\n b', needs: a, allow_empty: true}\ntasks: [{id: a}, {id: b, needs: [], allow_empty: false}]")
	f.Fuzz(func(t *testing.T, text string) {
		s, err := Decode("s.yaml", []byte(text))
		if err != nil {
			if !strings.HasPrefix(err.Error(), "s.yaml") {
				t.Fatalf("the error names no file: %v", err)
			}
			return
		}
		var stored Spec
		if err := json.Unmarshal([]byte(asJSON(t, s)), &stored); err != nil {
			t.Fatal(err)
		}
		wantJSON(t, stored, asJSON(t, s))
		shown, err := s.YAML()
		if err != nil {
			t.Fatal(err)
		}
		again := mustDecode(t, string(shown))
		wantJSON(t, []any{again.Goal, again.Tasks, again.Gates}, asJSON(t, []any{s.Goal, s.Tasks, s.Gates}))
	})
}

func BenchmarkDecode(b *testing.B) {
	for _, count := range []int{MaxTasks / 10, MaxTasks} {
		text := []byte("tasks:\n  - {id: t0, prompt: p}\n")
		for i := 1; i < count; i++ {
			text = fmt.Appendf(text, "  - {id: t%d, prompt: p, needs: [t%d], gates: [{type: command-pass, command: make test}]}\n", i, i-1)
		}
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				if _, err := Decode("s.yaml", text); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
