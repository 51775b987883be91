// Command invaract-lint guards a Git repository of data contracts.
package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"

	"github.com/invaract/invaract-lint/internal/cli"
)

func main() {
	if os.Getenv("GOGC") == "" {
		paceCollector()
	}
	os.Exit(cli.Main(os.Args[1:], os.Stdout, os.Stderr))
}

// paceCollector sets when the next garbage collection starts, and does so again after each.
// A run keeps every contract until it ends, so Go's default collects often while there is
// little to gain, and then lets a large heap double.
func paceCollector() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(growthPercent(live[0].Value.Uint64()))
	runtime.AddCleanup(new(*byte), func(struct{}) { paceCollector() }, struct{}{})
}

// growthPercent lets the heap reach a fixed size, and beyond that grow by 40% between collections.
func growthPercent(live uint64) int {
	const (
		freeHeap = 208 << 20
		// Go takes any smaller heap for one of this size.
		leastHeap = 4 << 20
	)
	return max(40, int(100*freeHeap/max(live, leastHeap))-100)
}
