package solver

import (
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/solver/effort"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/evolve"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/exact"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/instance"
	"github.com/tenon/tenon/handwritten/schedule/internal/stn"
)

// stayShare is the part of a run that is kept for moving as little as can be.
const stayShare = 0.3

// repair offers the previous plan with activities pushed later only where they
// must be. New ones go in once as early as they can, and once as late.
func (l *levelling) repair(population *evolve.Population, meter *effort.Meter) {
	n := len(l.in.Activities)
	floors, early, modes := make([]instance.Time, n), slices.Clone(l.in.Head), make([]int32, n)
	late := slices.Repeat([]instance.Time{2 * l.in.Horizon}, n)
	for i := range l.in.Activities {
		if a := &l.in.Activities[i]; a.Previous.Set {
			floors[i], modes[i] = a.Previous.Time, max(a.PreviousMode, 0)
			early[i], late[i] = a.Previous.Time, max(a.Previous.Time, l.in.Head[i])
		}
	}
	arcs := make([]stn.Arc, 0, len(l.in.Arcs))
	for _, a := range l.in.Arcs {
		if !l.in.Activities[a.From].Previous.Set {
			arcs = append(arcs, stn.Arc{From: int(a.From), To: int(a.To)})
		}
	}
	for _, keys := range [][]instance.Time{stn.New(n, arcs).Latest(late), early} {
		s := population.Follow(meter, keys, floors, modes)
		if s != nil && l.best != nil && !l.in.Beats(l.best, s) && l.in.Moves(s) < l.in.Moves(l.best) {
			l.best = s
		}
		l.offer(s)
	}
	population.Insert(meter, early, modes)
	l.offer(population.Best())
}

// settle removes needless delays from the best plan or, where there are previous
// starts, returns to as many as its cost allows.
func (l *levelling) settle() {
	// What the serial scheme alone has made has no needless delay.
	if !l.in.Anchored && (l.options.FirstPlan || !l.in.Cyclic && !exact.Suits(l.in)) {
		return
	}
	l.enter("settle")
	meter := l.meter(0)
	l.best = l.approach(l.best, meter)
	l.spent += meter.Spent
	if !l.in.Anchored || l.in.Moves(l.best) == 0 || !exact.Suits(l.in) {
		return
	}
	// One lane searches the whole problem and the others near the best plan.
	limit := l.best
	searches, found := make([]*exact.Search, l.lanes), slices.Repeat([]*instance.Solution{l.best}, l.lanes)
	rands := make([]effort.Rand, l.lanes)
	for lane := range rands {
		rands[lane] = l.rand.Fork()
	}
	l.rounds(min(l.fraction()+stayShare, 1), func(lane int, meter *effort.Meter) (idle bool) {
		if searches[lane] == nil {
			searches[lane] = exact.New(l.in, max(limit.Makespan, l.in.Target), exact.FewestMoves, meter)
		}
		var s *instance.Solution
		if lane == 0 {
			searches[0].Beat(found[0], meter)
			s = searches[0].Run(meter)
		} else {
			s = searches[lane].Improve(found[lane], &rands[lane], meter)
		}
		if s != nil {
			found[lane] = l.approach(s, meter)
		}
		return searches[lane].Stuck() || searches[lane].Exhausted()
	}, func() (done bool) {
		for _, s := range found {
			if l.in.Moves(s) < l.in.Moves(l.best) {
				l.best = s
			}
		}
		for lane, s := range found {
			if l.in.Moves(l.best) < l.in.Moves(s) {
				found[lane] = l.best
			}
		}
		return searches[0] != nil && (searches[0].Exhausted() || searches[0].Stuck())
	})
}

// network returns the arcs of an instance in the modes of s, with those that keep
// the order of s on every resource. Any times that satisfy it fit the resources.
func network(in *instance.Instance, s *instance.Solution, meter *effort.Meter) *stn.Network {
	all := append(in.Chains(s, in.ByStart(s)), in.Arcs...)
	arcs := make([]stn.Arc, len(all))
	for k, a := range all {
		arcs[k] = stn.Arc{From: int(a.From), To: int(a.To), Min: a.Gap(in.Mode(s, int(a.From)).Duration, in.Mode(s, int(a.To)).Duration)}
	}
	meter.Add(2000 + 200*len(s.Starts) + 80*len(arcs))
	return stn.New(len(s.Starts), arcs)
}

// tighten starts everything as early as the order on the resources allows.
func tighten(in *instance.Instance, s *instance.Solution, meter *effort.Meter) *instance.Solution {
	releases := make([]instance.Time, len(s.Starts))
	for i := range releases {
		releases[i] = in.Activities[i].Release
	}
	earliest, _ := network(in, s, meter).Earliest(releases)
	return in.NewSolution(earliest.Times, s.Modes)
}

// approach brings each activity of s near its previous start, or else as early
// as it can go, at no greater cost.
func (l *levelling) approach(s *instance.Solution, meter *effort.Meter) *instance.Solution {
	in := l.in
	ends := latestEnds(in, s)
	net, times := network(in, s, meter), make([]instance.Time, len(ends))
	if in.Anchored {
		for i := range times {
			if times[i] = ends[i] - in.Mode(s, i).Duration; in.Activities[i].Fixed || in.Activities[i].Previous.Set && !in.Moved(s, i) {
				times[i] = s.Starts[i]
			}
		}
		times = net.Latest(times)
	}
	for i := range times {
		times[i] = max(in.Activities[i].Release, min(times[i], wish(&in.Activities[i])))
	}
	earliest, _ := net.Earliest(times)
	return newMover(in, l.layout, in.NewSolution(earliest.Times, slices.Clone(s.Modes)), ends).run(meter)
}

// wish is where an activity would start if nothing were in its way.
func wish(a *instance.Activity) instance.Time {
	if a.Previous.Set {
		return a.Previous.Time
	}
	return 0
}

// latestEnds returns how late each activity may end at no greater cost than s.
func latestEnds(in *instance.Instance, s *instance.Solution) []instance.Time {
	ends := make([]instance.Time, len(s.Starts))
	for i := range ends {
		ends[i] = min(in.Activities[i].Due, max(s.Makespan, in.Target))
	}
	for _, project := range in.Projects {
		finish := instance.Finish(project, func(i int) instance.Time { return in.End(s, i) })
		for _, i := range project.Activities {
			ends[i] = min(ends[i], finish)
		}
	}
	return ends
}
