//go:build linux

package cli

import (
	"math"
	"os"
	"runtime/debug"
	"syscall"
)

// heedMemoryLimit makes the collector work harder as the heap nears the process's limit, which `ulimit -d` sets.
// Go does not look at that limit, and would die of it with a heap that is mostly garbage.
func heedMemoryLimit() {
	var limit syscall.Rlimit
	err := syscall.Getrlimit(syscall.RLIMIT_DATA, &limit)
	if err != nil || limit.Cur > math.MaxInt64 || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	// The rest is for the stacks of threads, and for the gaps in the heap, which count against the limit too.
	debug.SetMemoryLimit(int64(limit.Cur) / 4 * 3)
}
