package solver

import (
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/effort"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/exact"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/instance"
	"github.com/tenon/tenon/handwritten/schedule/internal/stn"
)

// settle removes needless delays from the best plan or, where there are previous
// starts, returns to as many as its cost allows.
func (l *levelling) settle() {
	// What the serial scheme alone has made has no needless delay.
	if l.best == nil || !l.in.Anchored && (l.options.FirstPlan || !l.in.Cyclic && !exact.Suits(l.in)) {
		return
	}
	l.enter("settle")
	meter := l.meter(0)
	l.best = l.approach(l.best, meter)
	if l.spent += meter.Spent; l.in.Anchored && !l.options.FirstPlan {
		l.moveLess()
	}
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
	nearer := newMover(in, l.layout, in.NewSolution(earliest.Times, slices.Clone(s.Modes)), ends).run(meter)
	if in.Steadier(s, nearer) {
		return s
	}
	return nearer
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
