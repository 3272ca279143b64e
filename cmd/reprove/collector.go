package main

import (
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// A collector tunes Go's after each collection.
type collector struct {
	room   uint64 // the bytes that the process may take
	pacing bool   // GOGC is not set
}

// tuneCollector keeps the process within the memory that it may take, and sets the pace of collections.
// GOMEMLIMIT and GOGC override the one and the other.
func tuneCollector() {
	c := collector{room: memoryRoom(), pacing: os.Getenv("GOGC") == ""}
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(int64(c.room - c.room/8))
	}
	c.tune(0, 0)
}

func (c collector) tune(live, work uint64) {
	// The engine stops well before this. Other work has no way to stop, and would end in a crash.
	if live > c.room-c.room/4 {
		const fault = "reprove: out of memory: this input needs more than the %d MB that the process may take\n"
		fmt.Fprintf(os.Stderr, fault, c.room>>20)
		exit(exitError)
	}
	if c.pacing {
		debug.SetGCPercent(garbagePercent(live, work))
	}
	runtime.AddCleanup(new(*byte), func(c collector) { // runs after the next collection
		samples := []metrics.Sample{
			{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/total:bytes"}, {Name: "/gc/scan/stack:bytes"},
		}
		metrics.Read(samples)
		live := samples[0].Value.Uint64() + samples[2].Value.Uint64()
		c.tune(live, min(live, samples[1].Value.Uint64()))
	}, c)
}

// garbagePercent lets garbage pile up in proportion to the work of a collection.
//
// Go's own rule, in proportion to the live heap, suits neither job here. Reduction makes garbage fast
// beside a small heap, and a search keeps a large heap that has few pointers to follow.
func garbagePercent(live, work uint64) int {
	const first, least, plenty, goFloor = 16 << 20, 8 << 20, 256 << 20, 4 << 20
	headroom := max(least, min(2*work, work+plenty), live/4)
	if live == 0 {
		headroom = first // most proofs then end without a collection
	}
	// Go never collects below goFloor times the percentage.
	return int(100 * min(headroom*goFloor/max(live, 1), live+headroom) / goFloor)
}
