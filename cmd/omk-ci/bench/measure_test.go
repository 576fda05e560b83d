// Package bench times the built omk-ci from outside, with default settings. `make bench` runs it.
package bench

import (
	"flag"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

var binary = flag.String("binary", "omk-ci", "the omk-ci to time")

// command is a process to time. It must exit 0.
type command struct {
	dir   string
	argv  []string
	env   []string
	stdin io.Reader
}

// cost is what one run of a command took.
type cost struct {
	seconds   float64
	cpu       float64 // user and system seconds, with those of its descendants
	megabytes float64 // the peak resident memory of its largest process
}

func (c command) run(b *testing.B) cost {
	b.Helper()
	cmd := exec.CommandContext(b.Context(), c.argv[0], c.argv[1:]...)
	cmd.Env = slices.Concat(os.Environ(), []string{
		"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GITHUB_ACTIONS=",
		"KIMI_BASE_URL=http://127.0.0.1:9", "GITHUB_API_URL=http://127.0.0.1:9",
	}, c.env)
	var stderr strings.Builder
	cmd.Dir, cmd.Stdin, cmd.Stderr = c.dir, c.stdin, &stderr
	started := time.Now()
	err := cmd.Run()
	took := time.Since(started)
	if err != nil {
		b.Fatalf("%q: %v\n%s", c.argv, err, &stderr)
	}
	peak := float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS != "darwin" { // only there is it in bytes
		peak *= 1024
	}
	return cost{took.Seconds(), (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds(), peak / 1e6}
}

// trial does something once, and returns the seconds that count.
type trial func() float64

func (c command) trial(b *testing.B) trial { return func() float64 { return c.run(b).seconds } }

// medians runs the trials in turn, so that a change in the machine's load meets them all alike.
func medians(b *testing.B, rounds int, trials ...trial) []float64 {
	samples := make([][]float64, len(trials))
	for range rounds * b.N {
		for i, trial := range trials {
			samples[i] = append(samples[i], trial())
		}
	}
	var middles []float64
	for _, seconds := range samples {
		slices.Sort(seconds)
		middles = append(middles, seconds[len(seconds)/2])
	}
	b.ReportMetric(0, "ns/op") // it would include the making of the input
	return middles
}

// race reports omk-ci beside the plain script.
func race(b *testing.B, rounds int, omk, script trial) {
	seconds := medians(b, rounds, omk, script)
	b.ReportMetric(seconds[0], "omk-s")
	b.ReportMetric(seconds[1], "script-s")
	b.ReportMetric(seconds[1]/seconds[0], "times-faster")
}

// grow reports one input beside another that is ten times its size.
func grow(b *testing.B, rounds int, usual, tenfold trial) {
	seconds := medians(b, rounds, usual, tenfold)
	b.ReportMetric(seconds[0]*1000, "1x-ms")
	b.ReportMetric(seconds[1]*1000, "10x-ms")
	b.ReportMetric(seconds[1]/seconds[0], "times-slower")
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func save(b *testing.B, name string, content []byte) string {
	path := filepath.Join(b.TempDir(), name)
	if err := os.WriteFile(path, content, 0o644); err != nil {
		b.Fatal(err)
	}
	return path
}
