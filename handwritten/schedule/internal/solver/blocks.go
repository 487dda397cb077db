package solver

import (
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/effort"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/exact"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/instance"
)

const (
	// blockShare is the most of a run that goes to blocks on their own.
	blockShare = 0.5
	// largestLoose is the size up to which a block never counts as a tangle.
	largestLoose = 4
)

// solveBlocks looks for a plan for each block of activities that loops tie
// together. One with none proves that the whole has none; and if each has one,
// they can always be put one after another.
func (l *levelling) solveBlocks() []*instance.Solution {
	blocks := l.in.Blocks()
	l.tangled = slices.ContainsFunc(blocks, func(b []int32) bool { return len(b) > max(largestLoose, len(l.in.Activities)/10) })
	if !l.in.IsShiftable() {
		return nil
	}
	parts := l.in.Isolate(blocks)
	plans := make([]*instance.Solution, len(parts))
	type queue struct {
		next    int
		search  *exact.Search
		refuted bool
	}
	queues := make([]queue, l.workers)
	for worker := range queues {
		queues[worker].next = worker
	}
	l.rounds(blockShare, func(worker int, meter *effort.Meter) (idle bool) {
		q := &queues[worker]
		for ; q.next < len(parts) && !meter.Out(); q.next, q.search = q.next+l.workers, nil {
			part := parts[q.next]
			if q.refuted = part == nil; q.refuted {
				return true
			}
			if !exact.Suits(part) {
				continue
			}
			if q.search == nil {
				pinned := part.Pin()
				q.search = exact.New(pinned, pinned.Horizon, exact.LeastCost, meter)
			}
			if plan := q.search.Run(meter); plan != nil {
				plans[q.next] = tighten(part, plan, meter)
			} else if q.refuted = q.search.Exhausted(); !q.search.Stuck() {
				return q.refuted
			}
		}
		return q.next >= len(parts)
	}, func() (done bool) {
		done = true
		for _, q := range queues {
			l.exhausted, done = l.exhausted || q.refuted, done && q.next >= len(parts)
		}
		return done || l.exhausted
	})
	return plans
}
