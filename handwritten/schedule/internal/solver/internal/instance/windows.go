package instance

import (
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/cpm/stn"
)

// addWindows works out what the arcs and dates alone imply.
func (in *Instance) addWindows() (possible bool) {
	n := len(in.Activities)
	releases, dues, ends := make([]Time, n), make([]Time, n), make([]Time, n)
	for i := range in.Activities {
		a := &in.Activities[i]
		if releases[i], dues[i] = a.Release, -a.Due; i >= in.Real {
			ends[i] = -Never / 2
		}
	}
	arc := func(a Arc) stn.Arc { return stn.Arc{From: int(a.From), To: int(a.To), Min: in.LeastGap(a)} }
	net := stn.New(n, len(in.Arcs), func(k int) stn.Arc { return arc(in.Arcs[k]) })
	mirror := stn.New(n, len(in.Arcs), func(k int) stn.Arc { return arc(in.Mirror(in.Arcs[k])) })
	heads, loop := net.Earliest(releases)
	tails, mirrorLoop := mirror.Earliest(ends)
	if loop != nil || mirrorLoop != nil {
		return false
	}
	latest, _ := mirror.Earliest(dues)
	in.Head, in.Tail, in.LatestEnd = heads, tails, latest
	in.Order, in.Block = net.Components.Items, net.Component
	in.Cyclic = n > 0 && int(in.Block[in.Order[n-1]]) < n-1
	for i := range in.Activities {
		a := &in.Activities[i]
		if in.LatestEnd[i] = -in.LatestEnd[i]; in.Head[i]+a.Shortest > in.LatestEnd[i] {
			return false
		}
	}
	return true
}

// horizon is the last release, or the last that anything changes, and then every
// activity with its lags and a setup in single file.
func (in *Instance) horizon(last Time) Time {
	work, reach := make([]Time, len(in.Activities)), make([]Time, len(in.Activities))
	for i := range in.Activities {
		a := &in.Activities[i]
		for m := range a.Modes {
			work[i] = max(work[i], a.Modes[m].Duration, a.Modes[m].slowest)
		}
		if last = max(last, a.Release); i >= in.Real {
			last, work[i] = max(last, a.Release+work[i]), 0
		}
	}
	for _, a := range in.Arcs {
		a.Calendar = nil
		reach[a.From] = max(reach[a.From], a.Gap(work[a.From], in.Activities[a.To].Shortest))
	}
	var setup, sum Time
	for m := range in.Machines {
		setup = max(setup, in.Machines[m].longest)
	}
	for i := range in.Real {
		sum += max(reach[i], work[i]+setup)
	}
	return last + sum + setup
}

// Blocks returns the blocks of more than one activity.
func (in *Instance) Blocks() (blocks [][]int32) {
	for lo, hi := 0, 0; lo < len(in.Order); lo = hi {
		for hi < len(in.Order) && in.Block[in.Order[hi]] == in.Block[in.Order[lo]] {
			hi++
		}
		if hi-lo > 1 {
			blocks = append(blocks, in.Order[lo:hi])
		}
	}
	return blocks
}

// Isolate returns each block as an instance of its own, free of dates, whose
// activity k is the block's member k. It gives nil for one that has no plan.
// The whole, which must be shiftable, has no plan unless each of these has.
func (in *Instance) Isolate(blocks [][]int32) []*Instance {
	parts, index := make([]*Instance, len(blocks)), make([]int32, len(in.Activities))
	byLabel := make(map[int32]*Instance, len(blocks))
	for b, members := range blocks {
		part := &Instance{axis: in.axis, Real: len(members), Capacities: in.Capacities, Resources: in.Resources, Budgets: in.Budgets}
		part.Levels = []Measure{Makespan}
		for k, i := range members {
			a := &in.Activities[i]
			part.Activities = append(part.Activities, Activity{Modes: a.Modes, Shortest: a.Shortest, Longest: a.Longest, Due: Never, Leader: int32(k), Before: -1, After: -1})
			index[i], part.MultiMode = int32(k), part.MultiMode || len(a.Modes) > 1
		}
		parts[b], byLabel[in.Block[members[0]]] = part, part
	}
	for _, a := range in.Arcs {
		if part := byLabel[in.Block[a.From]]; in.Block[a.From] == in.Block[a.To] && part != nil {
			a.From, a.To = index[a.From], index[a.To]
			part.Arcs = append(part.Arcs, a)
		}
	}
	for b, part := range parts {
		if part.Horizon = part.horizon(0); !part.addWindows() {
			parts[b] = nil
		}
	}
	return parts
}

// Pin returns a block from [Instance.Isolate] with one activity tied to a time, far enough
// from time 0 to lose no plan. A search then need not refute every shift of it.
func (in *Instance) Pin() *Instance {
	pinned := *in
	pinned.Activities = slices.Clone(in.Activities)
	pinned.Activities[0].Release, pinned.Activities[0].Due = in.Horizon, in.Horizon+in.Activities[0].Longest
	pinned.Horizon = pinned.horizon(0)
	pinned.addWindows()
	return &pinned
}
