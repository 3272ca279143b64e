package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// tuneCollector lets garbage pile up in proportion to the work of a collection, unless GOGC is set.
//
// Go's own rule, in proportion to the live heap, suits neither job here. Reduction makes garbage fast
// beside a small heap, and a search keeps a large heap that has few pointers to follow.
func tuneCollector() {
	if os.Getenv("GOGC") == "" {
		setHeadroom(0, 0)
	}
}

func setHeadroom(live, work uint64) {
	const least, plenty, goFloor = 16 << 20, 256 << 20, 4 << 20
	headroom := max(least, min(2*work, work+plenty), live/4)
	// Go never collects below goFloor times the percentage.
	debug.SetGCPercent(int(100 * min(headroom*goFloor/max(live, 1), live+headroom) / goFloor))
	runtime.AddCleanup(new(*byte), func(struct{}) { // runs after the next collection
		samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/total:bytes"}, {Name: "/gc/scan/stack:bytes"}}
		metrics.Read(samples)
		live := samples[0].Value.Uint64() + samples[2].Value.Uint64()
		setHeadroom(live, min(live, samples[1].Value.Uint64()))
	}, struct{}{})
}
