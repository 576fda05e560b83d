package bench

import (
	"fmt"
	"maps"
	"strings"
	"testing"
)

func BenchmarkStartUp(b *testing.B) {
	r := newRepository(b, sources(3))
	oneFileEach(4).byOmk(b, r).run(b)
	event := fmt.Sprintf(`{"hook_event_name": "UserPromptSubmit", "session_id": "bench", "cwd": %q, "prompt": "ulw: mend the pager"}`, r)
	for _, arg := range []string{"--version", "hook", "status"} {
		b.Run(arg, func(b *testing.B) {
			c := r.omk(arg)
			c.env = []string{"HOME=" + b.TempDir()}
			b.ReportMetric(1000*medians(b, 101, func() float64 {
				c.stdin = strings.NewReader(event)
				return c.run(b).seconds
			})[0], "ms")
		})
	}
}

// project is a repository, and a spec for it.
type project struct {
	repository
	spec string
}

// afterRuns has 500 files and, for each unit of scale, two runs and 32 tasks in the run named large.
func afterRuns(b *testing.B, scale int) project {
	p := project{newRepository(b, sources(500)), oneFileEach(32 * scale).spec(b)}
	for range 2*scale - 1 {
		oneFileEach(1).byOmk(b, p.repository).run(b)
	}
	p.omk("run", "--spec", p.spec, "--run-id", "large").run(b)
	return p
}

// afterChange has 500 files for each unit of scale, and a commit on top.
func afterChange(b *testing.B, scale int) project {
	r := newRepository(b, sources(500*scale))
	r.commit(b, "main", maps.All(map[string]string{"go.mod": "module example.test/bench\n"}))
	return project{repository: r}
}

func BenchmarkCommands(b *testing.B) {
	runs := [2]project{afterRuns(b, 1), afterRuns(b, 10)}
	changes := [2]project{afterChange(b, 1), afterChange(b, 10)}
	for _, c := range []struct {
		name, args string
		on         [2]project
		rounds     int
	}{
		{"status", "status large", runs, 11},
		{"runs", "runs", runs, 11},
		{"logs", "logs large", runs, 11},
		{"report-html", "report large --format html", runs, 5},
		{"report-junit", "report large --format junit", runs, 5},
		{"plan", "plan --spec SPEC", runs, 5},
		{"replay", "replay large", runs, 1},
		{"verify", "verify --base HEAD~ --gate true --may-change **", changes, 3},
		{"init", "init", changes, 5},
	} {
		b.Run(c.name, func(b *testing.B) {
			on := func(p project) trial {
				return func() float64 {
					defer p.command("git", "clean", "--force", "--quiet").run(b) // what init wrote
					return p.omk(strings.Fields(strings.Replace(c.args, "SPEC", p.spec, 1))...).run(b).seconds
				}
			}
			grow(b, c.rounds, on(c.on[0]), on(c.on[1]))
		})
	}
}
