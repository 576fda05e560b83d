package bench

import (
	"fmt"
	"strconv"
	"testing"
)

func BenchmarkBatch(b *testing.B) {
	r := newRepository(b, sources(3))
	suite := save(b, "suite.yaml", fmt.Appendf(nil, "cases: [{spec: %q}]\n", oneFileEach(1).spec(b)))
	batch := func(trials int, out string, more ...string) command {
		return r.omk(append([]string{"batch", "--suite", suite, "--trials", strconv.Itoa(trials), "--out", out}, more...)...)
	}
	b.Run("trials=20", func(b *testing.B) {
		of := func(trials int) trial { return func() float64 { return batch(trials, b.TempDir()).run(b).seconds } }
		grow(b, 3, of(20), of(200))
	})
	b.Run("trials=200", func(b *testing.B) {
		skipIfShort(b)
		usual, tenfold := batch(200, b.TempDir()).run(b), batch(2000, b.TempDir()).run(b)
		grow(b, 1, func() float64 { return usual.seconds }, func() float64 { return tenfold.seconds })
		b.ReportMetric(tenfold.megabytes, "peak-MB")
	})
	b.Run("merge/trials=20", func(b *testing.B) {
		of := func(trials int) trial {
			first, second := b.TempDir(), b.TempDir()
			batch(trials, first, "--shard", "1/2").run(b)
			batch(trials, second, "--shard", "2/2").run(b)
			return r.omk("batch", "merge", first, second, "--out", b.TempDir()).trial(b)
		}
		grow(b, 5, of(20), of(200))
	})
	b.Run("mine/commits=5", func(b *testing.B) {
		of := func(commits int) trial {
			history := newRepository(b, sources(3))
			history.command("sh", "-ec", fmt.Sprintf(`mkdir -p lib tests/expected; for i in $(seq %d); do
				echo $i | tee lib/$i.txt >tests/expected/$i.txt; git add .
				git -c user.name=bench -c user.email=bench@localhost commit -qm "Add the number $i to the library"; done`, commits)).run(b)
			return func() float64 {
				return history.omk("batch", "mine", "--gate", "diff -r lib tests/expected", "--out", b.TempDir()).run(b).seconds
			}
		}
		grow(b, 1, of(5), of(50))
	})
}
