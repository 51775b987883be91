package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// collectSeldom suits a check, which keeps every contract until it ends: Go's default
// would collect often while there is little to gain, and then let a large heap double.
func collectSeldom() {
	if os.Getenv("GOGC") == "" {
		paceCollector()
	}
}

// paceCollector sets when the next garbage collection starts, and does so again after each.
func paceCollector() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(growthPercent(live[0].Value.Uint64()))
	runtime.AddCleanup(new(*byte), func(struct{}) { paceCollector() }, struct{}{})
}

// growthPercent lets the heap reach a fixed size, and beyond that grow by half between collections.
func growthPercent(live uint64) int {
	const (
		freeHeap = 256 << 20
		// Go takes any smaller heap for one of this size.
		leastHeap = 4 << 20
	)
	return max(50, int(100*freeHeap/max(live, leastHeap))-100)
}
