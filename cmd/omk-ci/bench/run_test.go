package bench

import (
	"fmt"
	"maps"
	"testing"
)

func skipIfShort(b *testing.B) {
	if testing.Short() {
		b.Skip("it takes a minute or more")
	}
}

func BenchmarkAgainstScript(b *testing.B) {
	for _, c := range []struct {
		files, tasks, rounds int
		chain, long          bool
	}{
		{files: 3, tasks: 32, rounds: 7},
		{files: 3, tasks: 32, rounds: 7, chain: true},
		{files: 5000, tasks: 32, rounds: 3},
		{files: 3, tasks: 1000, rounds: 1, long: true},
		{files: 5000, tasks: 32, rounds: 1, chain: true, long: true},
		{files: 50000, tasks: 32, rounds: 1, long: true},
	} {
		w, graph, scriptJobs := oneFileEach(c.tasks), "wide", jobs
		if c.chain {
			w.needs, graph, scriptJobs = after, "chain", 1
		}
		b.Run(fmt.Sprintf("files=%d/tasks=%d/%s", c.files, c.tasks, graph), func(b *testing.B) {
			if c.long {
				skipIfShort(b)
			}
			r := newRepository(b, sources(c.files))
			race(b, c.rounds, w.byOmk(b, r).trial(b), w.byScript(r, scriptJobs).trial(b))
		})
	}
}

func BenchmarkGoTestGates(b *testing.B) {
	w := work{
		tasks: 4, gate: "go test -count=1 ./...",
		worker: `printf 'package p\n\nconst %s = 1\n' $OMK_TASK_ID >p0/$OMK_TASK_ID.go`,
	}
	r := newRepository(b, goModule)
	withCache := func(b *testing.B, c command, cache func() string) trial {
		return func() float64 {
			c.env = []string{"GOCACHE=" + cache()}
			return c.run(b).seconds
		}
	}
	b.Run("cold", func(b *testing.B) {
		skipIfShort(b)
		race(b, 1, withCache(b, w.byOmk(b, r), b.TempDir), withCache(b, w.byScript(r, jobs), b.TempDir))
	})
	b.Run("warm", func(b *testing.B) {
		dir := b.TempDir()
		same := func() string { return dir }
		withCache(b, r.command("sh", "-c", w.gate), same)()
		race(b, 3, withCache(b, w.byOmk(b, r), same), withCache(b, w.byScript(r, jobs), same))
	})
}

// BenchmarkMakespan has eighteen lone tasks of 1 s, and after them in the spec a chain of three of 2 s.
// Six seconds is both the chain and a quarter of all the work, and only the best order reaches it.
func BenchmarkMakespan(b *testing.B) {
	const lone, bound = 18, 6.0
	w := oneFileEach(lone + 3)
	w.worker = fmt.Sprintf("sleep $((${OMK_TASK_ID#t} > %d ? 2 : 1)); %s", lone, w.worker)
	w.needs = func(task int) []int {
		if task <= lone+1 {
			return nil
		}
		return after(task)
	}
	seconds := medians(b, 1, w.byOmk(b, newRepository(b, sources(3))).trial(b))[0]
	b.ReportMetric(seconds, "omk-s")
	b.ReportMetric((seconds/bound-1)*100, "%-over-bound")
}

func printing(megabytes int) work {
	w := oneFileEach(1)
	w.worker += fmt.Sprintf("; yes 'one line of a very long log, as a build might print it' | head -c %d000000", megabytes)
	return w
}

func BenchmarkTenfold(b *testing.B) {
	tiny := newRepository(b, sources(3))
	b.Run("tasks=100/editing", func(b *testing.B) {
		empty := map[string]string{}
		for i := range 1000 {
			empty[fmt.Sprintf("t%d.txt", i+1)] = ""
		}
		r := newRepository(b, maps.All(empty))
		grow(b, 1, oneFileEach(100).byOmk(b, r).trial(b), oneFileEach(1000).byOmk(b, r).trial(b))
	})
	// Here the tree grows with the tasks.
	for _, tasks := range []int{32, 100} {
		b.Run(fmt.Sprintf("tasks=%d/adding", tasks), func(b *testing.B) {
			grow(b, 3, oneFileEach(tasks).byOmk(b, tiny).trial(b), oneFileEach(10*tasks).byOmk(b, tiny).trial(b))
		})
	}
	b.Run("output=100MB", func(b *testing.B) {
		grow(b, 3, printing(100).byOmk(b, tiny).trial(b), printing(1000).byOmk(b, tiny).trial(b))
	})
	for _, files := range []int{500, 5000} {
		b.Run(fmt.Sprintf("files=%d", files), func(b *testing.B) {
			if files > 500 {
				skipIfShort(b)
			}
			w := oneFileEach(32)
			grow(b, 3, w.byOmk(b, newRepository(b, sources(files))).trial(b), w.byOmk(b, newRepository(b, sources(10*files))).trial(b))
		})
	}
}

func BenchmarkMemoryWith1GBOfOutput(b *testing.B) {
	run := printing(1000).byOmk(b, newRepository(b, sources(3)))
	b.ReportMetric(medians(b, 1, func() float64 { return run.run(b).megabytes })[0], "peak-MB")
}
