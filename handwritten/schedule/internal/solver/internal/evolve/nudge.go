package evolve

import (
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/effort"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/instance"
)

const (
	// yieldPercent of nudges send an activity back in the list, by up to yieldReach mean
	// durations or, for lastPercent of them, to its end. The rest bring one forward.
	yieldPercent, yieldReach, lastPercent = 60, 5, 15
	// againPercent of nudges come with another, among the next few activities.
	againPercent, nearby = 50, 4
)

// Nudge changes the place in the list, or the mode, of a few activities that a revised plan
// has moved or added. It tries until that gives a steadier plan, which it returns, or the meter is out.
func (p *Population) Nudge(plan *instance.Solution, meter *effort.Meter) *instance.Solution {
	in, n := p.in, len(plan.Starts)
	var unsettled []int32
	floors, trial := make([]Time, n), plan.Clone()
	keys, modes := trial.Starts, trial.Modes
	for _, i := range in.ByStart(plan) {
		a := &in.Activities[i]
		if a.Previous.Set {
			floors[i] = min(a.Previous.Time, plan.Starts[i])
		}
		if !p.isPinned(i) && (!a.Previous.Set || in.Moved(plan, int(i))) {
			unsettled = append(unsettled, i)
		}
	}
	meter.Add(60 * n * p.slowdown)
	for len(unsettled) > 0 {
		copy(keys, plan.Starts)
		copy(modes, plan.Modes)
		copy(trial.Crews, plan.Crews)
		// The first to have moved push the others, so they are picked most often.
		at := len(unsettled) - 1
		for range 1 + p.rand.Below(3) {
			at = p.rand.Below(at + 1)
		}
		for again := true; again; again = p.rand.Percent(againPercent) {
			i := unsettled[min(at+p.rand.Below(nearby), len(unsettled)-1)]
			keys[i], modes[i] = p.nudged(i, keys[i], floors[i], plan.Makespan, modes[i])
			if trial.Crews != nil && (modes[i] != plan.Modes[i] || p.rand.Percent(50)) {
				trial.Crews[i] = nil
			}
		}
		meter.Add(40 * n * p.slowdown)
		if s := p.Follow(meter, trial, floors, false); in.Steadier(s, plan) || in.Beats(s, plan) {
			return s
		}
		if meter.Out() {
			break
		}
	}
	return nil
}

func (p *Population) nudged(i int32, key, floor, last Time, mode int32) (Time, int32) {
	mean := p.in.MoveCost/p.in.Unit + 1
	switch modes := len(p.in.Activities[i].Modes); {
	case modes > 1 && p.rand.Percent(50):
		return key, int32(p.rand.Below(modes))
	case !p.rand.Percent(yieldPercent):
		return floor - p.rand.Below64(mean+1), mode
	case p.rand.Percent(lastPercent):
		return last, mode
	}
	return min(key+1+p.rand.Below64(yieldReach*mean), last), mode
}
