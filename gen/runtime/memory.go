package runtime

import (
	goruntime "runtime"
	"runtime/debug"
	"runtime/metrics"
)

// lavishMemory is how much the collector may use before it trades time for memory.
const lavishMemory = 352 << 20

// limitGarbage keeps a large call from doubling its memory in garbage, as it would by default.
// The limit follows the live heap after each collection, so a server that holds much never thrashes.
func limitGarbage() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	debug.SetMemoryLimit(lavishMemory)
	// Starting makes little garbage, and a collection then would cost more memory than it freed.
	usualPercent := debug.SetGCPercent(150)
	goruntime.AddCleanup(new(*int), func(percent int) { debug.SetGCPercent(percent) }, usualPercent)
	var afterCollection func(struct{})
	afterCollection = func(struct{}) {
		metrics.Read(live)
		debug.SetMemoryLimit(max(lavishMemory, int64(live[0].Value.Uint64())/4*5+32<<20))
		goruntime.AddCleanup(new(*int), afterCollection, struct{}{})
	}
	goruntime.AddCleanup(new(*int), afterCollection, struct{}{})
}
