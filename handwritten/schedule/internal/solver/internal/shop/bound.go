package shop

import (
	"cmp"
	"math"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/effort"
)

// LowerBound raises a known bound on the makespan towards that of a known plan, for as long as
// edge finding refutes the makespans below and the meter lasts.
func LowerBound(s *Shop, bound, known int64, meter *effort.Meter) int64 {
	r := newRefuter(newNetwork(s), meter)
	// A plan that meets the bound is common enough to try first.
	for trial := known - 1; bound < known && !meter.Out(); trial = bound + (known-1-bound)/2 {
		if r.refutes(trial) {
			bound = trial + 1
		} else {
			known = trial
		}
	}
	return bound
}

// refuter tightens heads and tails under a trial makespan, until they contradict it or stand still.
type refuter struct {
	*network
	meter     *effort.Meter
	durations []int64
	// tied lists by machine the operations that have no other, and work is the least that all machines do together.
	tied   [][]int32
	work   int64
	margin [2][]int64
	ends   []int64
}

func newRefuter(w *network, meter *effort.Meter) *refuter {
	n := len(w.Operations)
	r := &refuter{network: w, meter: meter, durations: make([]int64, n), tied: make([][]int32, w.Machines), ends: make([]int64, n)}
	r.margin = [2][]int64{make([]int64, n), make([]int64, n)}
	for v := range w.Operations {
		choices := w.Operations[v].Choices
		r.durations[v] = w.Operations[v].shortest()
		if slices.ContainsFunc(choices, func(c Choice) bool { return c.Machine == NoMachine }) {
			continue
		}
		r.work += r.durations[v]
		if m := choices[0].Machine; !slices.ContainsFunc(choices, func(c Choice) bool { return c.Machine != m }) {
			r.tied[m] = append(r.tied[m], int32(v))
		}
	}
	return r
}

func (r *refuter) refutes(makespan int64) bool {
	if r.work > 0 && (r.work-1)/int64(r.Machines) >= makespan {
		return true
	}
	for v, operation := range r.Operations {
		r.margin[back][v], r.margin[ahead][v] = operation.Release, 0
	}
	for changed := true; changed && !r.meter.Out(); {
		if changed = false; !r.followLinks(makespan) {
			return true
		}
		for _, operations := range r.tied {
			for way := range r.margin {
				fits, tightened := r.findEdges(operations, r.margin[way], r.margin[1-way], makespan)
				if changed = changed || tightened; !fits {
					return true
				}
			}
		}
	}
	return false
}

// followLinks reports whether every operation still fits.
func (r *refuter) followLinks(makespan int64) bool {
	heads, tails := r.margin[back], r.margin[ahead]
	r.meter.Add(2 * (len(r.order) + len(r.Links)))
	for _, v := range r.order {
		for _, a := range r.before[v] {
			heads[v] = max(heads[v], heads[a.other]+r.durations[a.other]+a.lag)
		}
	}
	for _, v := range slices.Backward(r.order) {
		for _, a := range r.after[v] {
			tails[v] = max(tails[v], tails[a.other]+r.durations[a.other]+a.lag)
		}
		if heads[v]+r.durations[v]+tails[v] > makespan {
			return false
		}
	}
	return true
}

// findEdges takes each set of one machine's operations that must end by some time, and starts after
// the whole set any other that cannot be done within it.
func (r *refuter) findEdges(operations []int32, heads, tails []int64, makespan int64) (fits, tightened bool) {
	slices.SortFunc(operations, func(a, b int32) int { return cmp.Or(cmp.Compare(heads[a], heads[b]), cmp.Compare(a, b)) })
	raised := make([]int64, len(operations))
	for _, latest := range operations {
		if r.meter.Add(2 * len(operations)); r.meter.Out() {
			break
		}
		deadline := makespan - tails[latest]
		var work, end int64
		for k, v := range slices.Backward(operations) {
			if tails[v] >= tails[latest] {
				work += r.durations[v]
				end = max(end, heads[v]+work)
			}
			r.ends[k] = end
		}
		if end > deadline {
			return false, false
		}
		earlierEnd := int64(math.MinInt64)
		for k, v := range operations {
			switch {
			case tails[v] >= tails[latest]:
				earlierEnd = max(earlierEnd, heads[v]+work)
				work -= r.durations[v]
			case earlierEnd+r.durations[v] > deadline:
				raised[k] = max(raised[k], end)
			case heads[v]+work+r.durations[v] > deadline:
				raised[k] = max(raised[k], r.ends[k])
			}
		}
	}
	for k, v := range operations {
		if raised[k] > heads[v] {
			heads[v], tightened = raised[k], true
		}
	}
	return true, tightened
}
