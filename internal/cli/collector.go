package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"

	"github.com/invaract/invaract-lint/internal/repo/project"
)

// collectForCheck collects seldom while a check loads the contracts, and often once it works through their plans.
func collectForCheck() {
	var hasPlans atomic.Bool
	pace(func(before, now heap) int {
		if hasPlans.Load() {
			return planGrowthPercent(now)
		}
		return growthPercent(before, now)
	}).start()
	go func() {
		<-project.FirstPlan()
		hasPlans.Store(true)
		runtime.GC() // the pace changes only after a collection
	}()
}

// collectSeldom suits a command that keeps every contract until it ends: Go's default
// would collect often while there is little to gain.
func collectSeldom() { pace(growthPercent).start() }

// collectOften suits a check of rows, whose large heap is the digests of keys.
// Those have no pointers, so a collection costs little, and Go's default would double the memory.
func collectOften() { pace(smallGrowthPercent).start() }

// leastHeap is the size for which Go takes any smaller heap.
const leastHeap = 4 << 20

// heap is the state after a garbage collection, in bytes.
type heap struct{ live, everAllocated uint64 }

// pace says by how many percent the heap may grow, from its state after the last two collections.
type pace func(before, now heap) int

func (p pace) start() {
	if os.Getenv("GOGC") == "" {
		p.set(heap{})
	}
}

// set says when the next collection starts, and does so again after each.
func (p pace) set(before heap) {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(samples)
	now := heap{samples[0].Value.Uint64(), samples[1].Value.Uint64()}
	debug.SetGCPercent(p(before, now))
	runtime.AddCleanup(new(*byte), p.set, now)
}

// growthPercent lets the heap grow by half, or threefold if the last collection found two thirds
// of the new bytes still in use. A small heap may grow further.
func growthPercent(before, now heap) int {
	const (
		// freeHeap is reached in any case, and keptHeap while little is garbage.
		freeHeap = 64 << 20
		keptHeap = 320 << 20
		// The heap slows down at halfway, so that what is briefly in use does not carry it beyond 1 GiB.
		halfway = 512 << 20
	)
	live := max(now.live, leastHeap)
	goal := max(live*3/2, freeHeap)
	if now.live > leastHeap && now.live > before.live+(now.everAllocated-before.everAllocated)*2/3 {
		goal = max(live*3, keptHeap)
	}
	if live < halfway {
		goal = min(goal, max(live*6/5, halfway))
	}
	return int(100*goal/live) - 100
}

// planGrowthPercent lets the heap reach a fixed size, and beyond that grow by half.
func planGrowthPercent(now heap) int {
	const freeHeap = 64 << 20
	return max(50, int(100*freeHeap/max(now.live, leastHeap))-100)
}

// smallGrowthPercent lets a small heap double, and a large one grow by a tenth.
func smallGrowthPercent(_, now heap) int {
	const slack = 16 << 20
	return min(max(int(100*slack/max(now.live, 1)), 10), 100)
}
