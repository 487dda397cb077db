package evolve

import (
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/effort"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/instance"
)

// Join undoes the pauses of a plan, one at a time, for as long as that costs nothing else.
func (p *Population) Join(plan *instance.Solution, meter *effort.Meter) *instance.Solution {
	p.meter = meter
	for joined := true; joined; {
		joined = false
		for i := range int32(p.in.Real) {
			if meter.Out() {
				return plan
			}
			if !p.in.PausesBefore(plan, int(i)) {
				continue
			}
			if better := p.close(plan, i); better != nil {
				plan, joined = better, true
			}
		}
	}
	return plan
}

// close returns a better plan without the pause before a piece, or nil. The work before the
// pause goes later, or that after it sooner, or all is done in one go; the rest makes way.
func (p *Population) close(plan *instance.Solution, after int32) *instance.Solution {
	all := p.in.Activities
	before, first := all[after].Before, all[after].Leader
	hours := p.in.Mode(plan, int(first)).Calendar
	gap := hours.Index(plan.Starts[after]) - hours.Index(plan.Ends[before])
	shifted := func(from int32, by Time, next func(int32) int32) *instance.Solution {
		like := plan.Clone()
		for i := from; i >= 0; i = next(i) {
			like.Starts[i] = hours.Start(hours.Index(plan.Starts[i]) + by)
			if next(i) >= 0 && p.in.PausesBefore(plan, int(max(i, next(i)))) {
				break
			}
		}
		return like
	}
	for _, like := range [...]*instance.Solution{
		shifted(before, gap, func(i int32) int32 { return all[i].Before }), shifted(after, -gap, func(i int32) int32 { return all[i].After }),
	} {
		floors := slices.Clone(like.Starts)
		for i := range like.Starts {
			// What was moved gets its place first.
			if like.Starts[i] *= 2; floors[i] == plan.Starts[i] {
				like.Starts[i]++
			}
		}
		if joined := p.Follow(p.meter, like, floors, true); p.in.Beats(joined, plan) {
			return joined
		}
	}
	for _, at := range [...]Time{plan.Starts[first], plan.Starts[after]} {
		for _, keep := range [...]bool{true, false} {
			like, floors := plan.Clone(), slices.Clone(plan.Starts)
			for i := first; i >= 0; i = all[i].After {
				like.Starts[i], like.Ends[i], floors[i] = at, at, 0
			}
			if !keep {
				floors = nil
			}
			if joined := p.Follow(p.meter, like, floors, false); p.in.Beats(joined, plan) {
				return joined
			}
		}
	}
	return nil
}
