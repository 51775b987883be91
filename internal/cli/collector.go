package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// collectSeldom suits a check, which keeps every contract until it ends: Go's default
// would collect often while there is little to gain.
func collectSeldom() {
	if os.Getenv("GOGC") == "" {
		paceCollector(heap{})
	}
}

// heap is the state after a garbage collection, in bytes.
type heap struct{ live, everAllocated uint64 }

// paceCollector sets when the next collection starts, and does so again after each.
func paceCollector(before heap) {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(samples)
	now := heap{samples[0].Value.Uint64(), samples[1].Value.Uint64()}
	debug.SetGCPercent(growthPercent(before, now))
	runtime.AddCleanup(new(*byte), paceCollector, now)
}

// growthPercent lets the heap reach a fixed size. Beyond that it may grow by half,
// or threefold if the last collection found two thirds of the new bytes still in use.
func growthPercent(before, now heap) int {
	const (
		freeHeap = 256 << 20
		// Go takes any smaller heap for one of this size.
		leastHeap = 4 << 20
	)
	least := 50
	if now.live > before.live+(now.everAllocated-before.everAllocated)*2/3 {
		least = 200
	}
	return max(least, int(100*freeHeap/max(now.live, leastHeap))-100)
}
