package course

import (
	"math"
	"runtime/debug"
	"runtime/metrics"
)

// boundGarbage has the collector keep the heap within a request's share of memory, until the function that it returns
// is called. An import holds all that it read, and the heap would otherwise grow to twice that. GOMEMLIMIT outranks it.
func boundGarbage() (release func()) {
	const share = 400 << 20
	if debug.SetMemoryLimit(-1) != math.MaxInt64 {
		return func() {}
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetMemoryLimit(int64(live[0].Value.Uint64()) + share)
	return func() { debug.SetMemoryLimit(math.MaxInt64) }
}
