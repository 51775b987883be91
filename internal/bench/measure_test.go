//go:build unix

package bench

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"
)

// cost is what one process took. The unit of its peak memory depends on the system: on Linux it is KiB.
type cost struct {
	wall time.Duration
	peak int64
}

func binary(tb testing.TB) string {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), "invaract-lint")
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-o", path, "../..").CombinedOutput(); err != nil {
		tb.Fatalf("go build: %v\n%s", err, out)
	}
	return path
}

func (r repository) run(exit int, program string, args ...string) (cost, []byte) {
	r.Helper()
	// The output goes to a file, so that reading it takes no core from the command.
	out, err := os.Create(filepath.Join(r.dir, ".git", "output"))
	if err != nil {
		r.Fatal(err)
	}
	defer out.Close()
	command := r.command(program, args...)
	command.Stdout, command.Stderr = out, out
	start := time.Now()
	failure := command.Run()
	wall := time.Since(start)
	text, err := os.ReadFile(out.Name())
	if err != nil || command.ProcessState.ExitCode() != exit {
		r.Fatalf("%s: %v, %v\n%.2000s", program, failure, err, text)
	}
	usage, _ := command.ProcessState.SysUsage().(*syscall.Rusage)
	return cost{wall, int64(usage.Maxrss)}, text //nolint:unconvert // it has 32 bits on some systems
}

// expect checks a run's verdict, since one that stops early is fast too.
func (r repository) expect(output []byte, text string, count int) {
	r.Helper()
	if got := bytes.Count(output, []byte(text)); got != count {
		r.Fatalf("the output has %q %d times, want %d:\n%.2000s", text, got, count, output)
	}
}

// compare lets two commands take turns, and reports the medians of each one's cost and of their ratios.
func compare(b *testing.B, first, second func() cost) {
	samples := map[string][]float64{}
	for b.Loop() {
		x, y := first(), second()
		for unit, value := range map[string]float64{
			"1st-ms": x.wall.Seconds() * 1000, "2nd-ms": y.wall.Seconds() * 1000, "2nd/1st-time": y.wall.Seconds() / x.wall.Seconds(),
			"1st-MiB": float64(x.peak) / 1024, "2nd-MiB": float64(y.peak) / 1024, "2nd/1st-memory": float64(y.peak) / float64(x.peak),
		} {
			samples[unit] = append(samples[unit], value)
		}
	}
	b.ReportMetric(0, "ns/op")
	for unit, values := range samples {
		slices.Sort(values)
		b.ReportMetric(values[len(values)/2], unit)
	}
}
