package bound

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/effort"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/instance"
)

const (
	// maxCliqueActivities bounds the quadratic work of comparing every pair.
	maxCliqueActivities = 320
	maxCliques          = 12
)

// cliques returns machines for sets of activities of which no two can overlap,
// whichever resource or link parts each two. The sets are grown greedily.
func cliques(in *instance.Instance, meter *effort.Meter) (found []machine) {
	n := len(in.Activities)
	if n > maxCliqueActivities || len(in.Capacities) == 0 {
		return nil
	}
	apart := ordered(in)
	for i := range n {
		for j := range n {
			if apart[j].Bit(i) == 1 || j < i && in.Exclusive(i, j, meter) {
				apart[i].SetBit(&apart[i], j, 1)
				apart[j].SetBit(&apart[j], i, 1)
			}
		}
	}
	// An activity promises more the longer it is, and the more it excludes.
	promise := make([]float64, n)
	for i := range n {
		for j := range n {
			promise[i] += float64(in.Activities[j].Shortest * int64(apart[i].Bit(j)))
		}
		promise[i] *= float64(in.Activities[i].Shortest)
	}
	meter.Add(8 * n * n)
	order, covered := slices.Clone(in.Order), make([]bool, n)
	slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(promise[b], promise[a]) })
	for _, seed := range order {
		if covered[seed] || int(seed) >= in.Real || len(found) == maxCliques {
			continue
		}
		members, open := []int32{seed}, new(big.Int).Set(&apart[seed])
		for _, i := range order {
			if open.Bit(int(i)) == 1 && int(i) < in.Real {
				members, covered[i] = append(members, i), true
				open.And(open, &apart[i])
			}
		}
		found = append(found, newMachine(in, members, 1, func(*instance.Mode) int64 { return 1 }))
	}
	return found
}

// ordered returns, for each activity, the set of those that must end before it starts.
func ordered(in *instance.Instance) []big.Int {
	before, into := make([]big.Int, len(in.Activities)), make([][]instance.Arc, len(in.Activities))
	for _, a := range in.Arcs {
		if in.Block[a.From] != in.Block[a.To] && in.LeastGap(a) >= 0 {
			into[a.To] = append(into[a.To], a)
		}
	}
	for _, i := range in.Order {
		for _, a := range into[i] {
			longest := in.Activities[a.From].Longest
			if before[i].Or(&before[i], &before[a.From]); a.Gap(longest, in.Activities[i].Longest) >= longest {
				before[i].SetBit(&before[i], int(a.From), 1)
			}
		}
	}
	return before
}
