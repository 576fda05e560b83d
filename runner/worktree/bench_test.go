package worktree

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	concpool "github.com/sourcegraph/conc/pool"
)

// runTasks makes the calls of a run in which each task adds one file, and returns the last commit.
func runTasks(t tester, r run, tasks, jobs int) string {
	ctx := t.Context()
	var mu sync.Mutex
	tip := r.checkout()
	workers := concpool.New().WithMaxGoroutines(jobs)
	for i := range tasks {
		workers.Go(func() {
			mu.Lock()
			from := tip
			mu.Unlock()
			name := fmt.Sprint("task-", i)
			slot := must(r.Acquire(ctx, from))
			check(t, os.WriteFile(filepath.Join(slot.Dir(), name), []byte(name), 0o644))
			tree := must(slot.Snapshot(ctx))
			slot.Release()
			equal(t, len(must(r.Changes(ctx, from.Tree, tree))), 1)
			check(t, r.WritePatch(ctx, from.Tree, tree, io.Discard))
			must(r.Acquire(ctx, Checkout{Tree: tree, Head: must(r.Commit(ctx, tree, from.Head, name, time.Time{}))})).Release()

			mu.Lock()
			defer mu.Unlock()
			merged, _, err := r.Merge(ctx, from.Tree, tip.Tree, tree)
			check(t, err)
			tip = Checkout{Tree: merged, Head: must(r.Commit(ctx, merged, tip.Head, name, time.Time{}))}
		})
	}
	workers.Wait()
	must(r.Acquire(ctx, tip)).Release()
	return tip.Head
}

func TestTwoRunsOfParallelTasksShareARepository(t *testing.T) {
	t.Parallel()
	dir := project(t, smallProject)
	for _, branch := range []string{"one", "two"} {
		t.Run(branch, func(t *testing.T) {
			t.Parallel()
			r := start(t, dir)
			check(t, r.Publish(t.Context(), runTasks(t, r, 16, 4), branch))
			equal(t, sh(t, dir, "git diff --name-only HEAD "+branch+" | wc -l"), "16")
		})
	}
}

// cpuTime counts git's time too. On a busy machine it is steadier than the clock.
func cpuTime(t tester) (total time.Duration) {
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		check(t, syscall.Getrusage(who, &usage))
		total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	return total
}

func BenchmarkRun(b *testing.B) {
	for _, size := range []struct {
		files, tasks int
		script       string
	}{{3, 32, ""}, {3, 32, "echo '*.o' >.gitignore"}, {3, 1000, ""}, {5000, 32, ""}} {
		b.Run(fmt.Sprintf("files=%d/tasks=%d/gitignore=%t", size.files, size.tasks, size.script != ""), func(b *testing.B) {
			dir := project(b, size.script)
			for i := range size.files {
				name := filepath.Join(dir, fmt.Sprintf("%d/%d/%d.txt", i%20, i%400, i))
				check(b, os.MkdirAll(filepath.Dir(name), 0o755))
				check(b, os.WriteFile(name, []byte(strings.Repeat(fmt.Sprintf("line of %d\n", i), 800)), 0o644))
			}
			sh(b, dir, commitAll+"git repack -adq")
			before := cpuTime(b)
			for b.Loop() {
				r := start(b, dir)
				check(b, r.WriteBase(b.Context(), r.base, io.Discard))
				check(b, r.Publish(b.Context(), runTasks(b, r, size.tasks, 4), "result"))
				check(b, r.Close())
			}
			b.ReportMetric(float64((cpuTime(b)-before).Milliseconds())/float64(b.N), "cpu-ms/op")
		})
	}
}
