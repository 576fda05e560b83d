package bench

import (
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

const jobs = 4

// files yields paths and their contents.
type files = iter.Seq2[string, string]

// sources resembles a large project: ten files a folder, 11 kB a file on average, text that packs to a third.
func sources(count int) files {
	return func(yield func(string, string) bool) {
		random := rand.New(rand.NewPCG(1, 1))
		words := strings.Fields("if err != nil { return } for range func value name index := append( len( ), type struct string")
		for i := range count {
			var text strings.Builder
			for size := int(random.ExpFloat64() * 11200); text.Len() < size; {
				for range 8 {
					text.WriteString(words[random.IntN(len(words))] + " ")
				}
				text.WriteString("v" + strconv.Itoa(random.IntN(1000)) + "\n")
			}
			if !yield(fmt.Sprintf("src/part%d/package%d/file%d.txt", i/250, i/10, i), text.String()) {
				return
			}
		}
	}
}

// goModule has eight packages, each with a test, and omk-ci's own dependencies, which need no download.
func goModule(yield func(string, string) bool) {
	more := yield("go.mod", string(must(os.ReadFile("../../../go.mod")))) && yield("go.sum", string(must(os.ReadFile("../../../go.sum"))))
	for i := 0; more && i < 8; i++ {
		more = yield(fmt.Sprintf("p%d/p.go", i), "package p\n\nimport \"github.com/yuin/goldmark/v2/util\"\n\nfunc Valid(s string) bool { return !util.IsBlank([]byte(s)) }\n") &&
			yield(fmt.Sprintf("p%d/p_test.go", i), "package p\n\nimport \"testing\"\n\nfunc TestValid(t *testing.T) {\n\tif !Valid(\"1\") {\n\t\tt.Fail()\n\t}\n}\n")
	}
}

// repository is a checkout of one commit, packed as a clone is.
type repository string

func newRepository(b *testing.B, content files) repository {
	r := repository(b.TempDir())
	r.command("git", "init", "--quiet", "--initial-branch=main").run(b)
	r.commit(b, "", content)
	return r
}

// commit streams the files: a child's peak memory starts from this process's, which so must stay small.
func (r repository) commit(b *testing.B, parent string, content files) {
	reader, stream := io.Pipe()
	go func() {
		defer stream.Close()
		fmt.Fprint(stream, "commit refs/heads/main\ncommitter bench <bench@localhost> 1000000000 +0000\ndata 4\nWork\n")
		if parent != "" {
			fmt.Fprintln(stream, "from", parent+"^0")
		}
		for path, text := range content {
			fmt.Fprintf(stream, "M 100644 inline %s\ndata %d\n%s\n", path, len(text), text)
		}
	}()
	// Until its index is a second younger than the files, git reads them all for every status.
	load := r.command("sh", "-c", "git fast-import --quiet --depth=0 && git reset --quiet --hard && sleep 1 && git update-index --refresh --force-write-index")
	load.stdin = reader
	load.run(b)
}

func (r repository) command(argv ...string) command { return command{dir: string(r), argv: argv} }

func (r repository) omk(args ...string) command {
	return r.command(append([]string{*binary}, args...)...)
}

// work is a number of tasks with one shell command as their worker and one as their gate. Both may use $OMK_TASK_ID.
type work struct {
	tasks        int
	worker, gate string
	needs        func(task int) []int // tasks count from 1; nil for a wide graph
}

func oneFileEach(tasks int) work {
	return work{tasks: tasks, worker: "echo done >$OMK_TASK_ID.txt", gate: "test -s $OMK_TASK_ID.txt"}
}

// after is a chain.
func after(task int) []int {
	if task == 1 {
		return nil
	}
	return []int{task - 1}
}

func (w work) spec(b *testing.B) string {
	type object = map[string]any
	id := func(task int) string { return "t" + strconv.Itoa(task) }
	var tasks []object
	for task := 1; task <= w.tasks; task++ {
		needs := []string{}
		if w.needs != nil {
			for _, need := range w.needs(task) {
				needs = append(needs, id(need))
			}
		}
		gate := object{"type": "command-pass", "command": strings.ReplaceAll(w.gate, "$OMK_TASK_ID", id(task))}
		tasks = append(tasks, object{"id": id(task), "prompt": "Write a file.", "needs": needs, "gates": []object{gate}})
	}
	return save(b, "bench.json", must(json.Marshal(object{"agent": object{"command": w.worker}, "tasks": tasks})))
}

func (w work) byOmk(b *testing.B, r repository) command {
	return r.omk("run", "--spec", w.spec(b), "--jobs", strconv.Itoa(jobs))
}

func (w work) byScript(r repository, jobs int) command {
	script := must(filepath.Abs("../../../scripts/baseline.sh"))
	return r.command(script, string(r), strconv.Itoa(w.tasks), strconv.Itoa(jobs), w.worker, w.gate)
}
