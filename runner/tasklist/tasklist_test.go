package tasklist

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"omk-ci/runner/spec"
)

func mustParse(t testing.TB, text string) *List {
	t.Helper()
	list, err := Parse("tasks.md", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return list
}

// outline writes each task as id<need,need, with a + after the id of a done one.
func outline(list *List) string {
	var tasks []string
	for _, task := range list.Tasks {
		text := task.ID
		if task.Done {
			text += "+"
		}
		if task.Needs != nil {
			text += "<" + strings.Join(task.Needs, ",")
		}
		tasks = append(tasks, text)
	}
	return strings.Join(tasks, " ")
}

// outlineCase is a list, its outline, and a part of each of its warnings.
type outlineCase struct{ text, want, warnings string }

func checkOutlines(t *testing.T, cases map[string]outlineCase) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			list := mustParse(t, c.text)
			if got := outline(list); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
			want := strings.FieldsFunc(c.warnings, func(r rune) bool { return r == '|' })
			if !slices.EqualFunc(list.Warnings, want, strings.Contains) {
				t.Errorf("warnings %q, want %q", list.Warnings, want)
			}
		})
	}
}

func TestWhatIsATask(t *testing.T) {
	checkOutlines(t, map[string]outlineCase{
		"markers":                    {"* [~] a\n+ [-] b\n1. [ ]* c\n2)\t[X]\u00a0d", "task-1 task-2<task-1 task-3<task-2 task-4+<task-3", ""},
		"ids":                        {"- [ ] **T-01** a\n- [ ] T2a: b\n- [ ] T2a.1 c\n- [ ] 7.9* d\n- [ ] 8. e", "T-01 T2a<T-01 T2a.1<T2a 7.9<T2a.1 8<7.9", ""},
		"repeated ids":               {"- [ ] T1a a\n- [ ] T1A b\n- [ ] T1a c", "T1a T1A-2<T1a T1a-3<T1A-2", ""},
		"groups":                     {"- [x] 1. a\n- [ ] 1.1 b\n- [ ] 2. c\n  - note\n    - [ ] d", "1.1 task-2<1.1", ""},
		"checklist":                  {"- [ ] T1 a\n- [ ] T2 b\n## Done?\n- [ ] 2 files\n  - [ ] T9 c", "T1 T2<T1", "tasks.md:4: the 2 boxes"},
		"code and comment":           {"- [ ] T1 a\n  ````\n  ```\n  - [ ] T1 b\n  ````\n<!-- x\n- [ ] T3 c\n-->\n<details>\n- [ ] T4 d", "T1 T4<T1", ":7: T3 is inside"},
		"open fence":                 {"- [ ] a\n~~~\n- [ ] b", "task-1", ":2: this block is never closed"},
		"fence left open in an item": {"- [ ] a\n  ```\n- [ ] b\n  ```\n- [ ] c", "task-1 task-2<task-1", ":3:"},
		"more near misses":           {"- [ ] a\n- `[ ]` b\n- [_] c\na. [ ] d", "task-1", ":2:|:3:|:4:"},
		"near misses": {
			"- [ ] T1 a\n- [] b\n-[ ] c\n- [ ]d\n- [✓] e\n### [ ] f\n> - [ ] g\n| h | [ ] |\n- T2 i\n- [ ]\n- [P] note\n- [x](url)\n- T1 is first\n\x1b[32m- [ ] j\n\u200b- [ ] k",
			"T1", ":2:|:3:|:4:|:5:|:6:|:7:|:8:|:9: T2 has no box|:10:|:14:|:15:",
		},
	})
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"":                                 "tasks.md:1: the list has no tasks",
		"# Title\n- [] a":                  "tasks.md:2: the list has no tasks",
		"- [ ] a\n  > gate: vibes":         `tasks.md:2: unknown gate "vibes"`,
		"\n- [ ] a\n  > files: ../x":       "tasks.md:2: path",
		"\n- [x] a":                        "tasks.md:2: every task is already ticked",
		strings.Repeat("- [ ] a\n", 10001): "tasks.md:10001: there are more tasks than the limit of 10,000",
	} {
		list, err := Parse("tasks.md", []byte(text))
		if err == nil {
			err = list.RequireOpen()
		}
		if err == nil {
			err = new(spec.Spec).SetTasks(list.Tasks)
		}
		if err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

const kiroList = `# Search

## Indexing

Goal: find things.

- [ ] 1. Build the index
  - Keep __init__.py

- [ ]* 1.1 Test [it]
  - Empty input
    - and none
- [~] 2. Show 😀 results
- [X] 3. Ship
`

func TestPromptCarriesItsContext(t *testing.T) {
	list := mustParse(t, kiroList)
	want := `1.1 Test [it]
  - Empty input
    - and none

It is part of this item, whose own work has no other task. Do that work first if it is missing:
1. Build the index
  - Keep __init__.py

It is listed under: Indexing

Goal: find things.`
	if task := list.Tasks[0]; task.Prompt != want || !task.MayBeEmpty() || list.Title != "Search" {
		t.Errorf("title %q, task %+v", list.Title, task)
	}
}

func TestAttributes(t *testing.T) {
	for text, want := range map[string]string{
		"Add `a/b.go` and run `go test ./...`": `["",null,true,null]`,
		"a\n  > role: writer\n  > risk: high\n  > files: `a b.md`, `c.md`\n  > verify: `make && make doc`\n  > gate: test-pass": `["docs",0,true,` +
			`[{"type":"file-exists","path":"a b.md"},{"type":"file-exists","path":"c.md"},{"type":"command-pass","command":"make \u0026\u0026 make doc"}]]`,
		"Add `a/b.go`, run `go test`\n  > gate: diff-nonempty": `["",null,false,` +
			`[{"type":"file-exists","path":"a/b.go","final":false},{"type":"command-pass","command":"go test","final":false},{"type":"diff-nonempty"}]]`,
		"Delete `a/b.go`\n  > deps: none":               `["",null,true,null]`,
		"Make `go test` fail\n  > Note: see the design": `["",null,true,null]`,
	} {
		task := mustParse(t, "- [ ] T1 "+text).Tasks[0]
		if got, _ := json.Marshal([]any{task.Role, task.Retries, task.AllowEmpty, task.Gates}); string(got) != want {
			t.Errorf("%s\ngot  %s\nwant %s", text, got, want)
		}
	}
}

func TestTickChangesNoOtherByte(t *testing.T) {
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(text string) string {
			encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
			return encoded
		}
	}
	ticked := strings.NewReplacer("[ ]*", "[x]*", "[~]", "[x]").Replace(kiroList)
	for name, save := range map[string]func(string) string{
		"plain":    func(text string) string { return text },
		"BOM CRLF": func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
		"CR":       func(text string) string { return strings.ReplaceAll(text, "\n", "\r") },
		"no-break": func(text string) string { return strings.ReplaceAll(text, " ", noBreakSpace) },
		"UTF-16LE": utf16(unicode.LittleEndian),
		"UTF-16BE": utf16(unicode.BigEndian),
	} {
		list := mustParse(t, save(kiroList))
		if got := string(list.Tick([]string{"1.1", "2", "3", "unknown"})); got != save(ticked) {
			t.Errorf("%s: got %q", name, got)
		}
		if got := string(list.Tick(nil)); got != save(kiroList) {
			t.Errorf("%s: with nothing passed, got %q", name, got)
		}
	}
}

func TestLocateAndSiblings(t *testing.T) {
	t.Chdir(t.TempDir())
	write := func(files ...string) {
		for _, file := range files {
			if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(file, nil, 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
	write(".git/HEAD", ".specify/memory/constitution.md", "specs/1/tasks.md", "specs/1/spec.md", "specs/1/contracts/api.yaml", "specs/1/checklists/a.md")
	if err := os.Symlink("../../.git/HEAD", "specs/1/plan.md"); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{".", "specs", "specs/1", "specs/1/tasks.md"} {
		if file, err := Locate(path); file != "specs/1/tasks.md" || err != nil {
			t.Errorf("Locate(%s) = %s, %v", path, file, err)
		}
	}
	want := []string{"specs/1/spec.md", "specs/1/contracts/api.yaml", ".specify/memory/constitution.md"}
	if got := Siblings("specs/1/tasks.md"); !slices.Equal(got, want) {
		t.Errorf("siblings %q, want %q", got, want)
	}
	write("specs/2/tasks.md")
	for path, want := range map[string]string{".": "specs/1/tasks.md, specs/2/tasks.md", ".git": "holds no tasks.md", "gone": "no such file"} {
		if _, err := Locate(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Locate(%s): %v, want %s", path, err, want)
		}
	}
}

// FuzzParse checks that any list gives a sound graph, and that ticking finishes its tasks and keeps them.
func FuzzParse(f *testing.F) {
	f.Add(kiroList)
	f.Add(storyList)
	f.Add(waveList)
	f.Add("- [ ] T1 [P] a/b.go depends on T2-T3\n- [ ] T2 [P] a/b.go\n  > deps: T1\n- [x] T3 c")
	f.Fuzz(func(t *testing.T, text string) {
		list, err := Parse("tasks.md", []byte(text))
		if err != nil {
			return
		}
		var ids []string
		for i, task := range list.Tasks {
			ids, list.Tasks[i].Gates = append(ids, task.ID), nil // a gate may be wrong, but never the graph
		}
		if err := new(spec.Spec).SetTasks(list.Tasks); err != nil {
			t.Fatal(err)
		}
		ticked := mustParse(t, string(list.Tick(ids)))
		if len(ticked.Tasks) != len(ids) || ticked.RequireOpen() == nil {
			t.Errorf("after ticking: %s", outline(ticked))
		}
	})
}
