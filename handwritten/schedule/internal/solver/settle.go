package solver

import (
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/effort"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/instance"
)

// maxPasses bounds the passes over a plan's order of work. Only loops of links need more than two.
const maxPasses = 200

// settle removes needless pauses and delays from the best plan or, where there are
// previous starts, returns to as many as its cost allows.
func (l *levelling) settle() {
	// What the serial scheme alone has made has no needless delay.
	if l.best == nil || !l.in.Anchored && !l.in.Cut && (l.options.FirstPlan || !l.in.Cyclic && !l.suitsExact && l.shop == nil) {
		return
	}
	l.enter("settle")
	meter := l.meter(max(int64(joinShare*float64(l.budget)/float64(l.workers)), turn))
	if l.in.Cut && l.team != nil {
		l.best = l.team[0].population().Join(l.best, meter)
	}
	l.best = l.approach(l.best, meter)
	if l.spent += meter.Spent; l.in.Anchored && !l.options.FirstPlan {
		l.moveLess()
	}
}

// order is the arcs of an instance with those that keep the order of a plan on every
// resource. Any times that satisfy them fit the resources in that plan's modes.
type order struct {
	in       *instance.Instance
	plan     *instance.Solution
	arcs     []instance.Arc
	touching [][]int32
	byStart  []int32
	meter    *effort.Meter
}

func newOrder(in *instance.Instance, s *instance.Solution, meter *effort.Meter) *order {
	o := &order{in: in, plan: s, byStart: in.ByStart(s), meter: meter}
	o.arcs = append(in.Chains(s, o.byStart), in.Arcs...)
	o.touching = in.Touching(o.arcs)
	meter.Add(2000 + 150*len(s.Starts) + 40*len(o.arcs))
	return o
}

// settle moves each activity from its given start until all keep the arcs: later or, with
// backwards, earlier. It returns nil if that takes too long.
func (o *order) settle(starts []instance.Time, backwards bool) []instance.Time {
	s := &instance.Solution{Starts: slices.Clone(starts), Ends: make([]instance.Time, len(starts))}
	put := func(i int32, start instance.Time) {
		mode := o.in.Mode(o.plan, int(i))
		s.Starts[i], s.Ends[i] = mode.Calendar.Span(start, mode.Duration)
	}
	dirty, waiting := slices.Repeat([]bool{true}, len(starts)), len(starts)
	for i, start := range starts {
		put(int32(i), start)
	}
	for pass := 0; waiting > 0; pass++ {
		if pass == maxPasses {
			return nil
		}
		for k := range o.byStart {
			if backwards != (pass%2 == 1) {
				k = len(starts) - 1 - k
			}
			i := o.byStart[k]
			if !dirty[i] {
				continue
			}
			dirty[i], waiting = false, waiting-1
			o.meter.Add(20 + 8*len(o.touching[i]))
			from, to := window(o.arcs, o.touching[i], s, i, o.in.Mode(o.plan, int(i)), s.Starts[i], instance.Never)
			if backwards {
				from = min(to, s.Starts[i])
			}
			if from == s.Starts[i] {
				continue
			}
			put(i, from)
			for _, at := range o.touching[i] {
				if other := o.arcs[at].From + o.arcs[at].To - i; !dirty[other] && (o.arcs[at].To == i) == backwards {
					dirty[other], waiting = true, waiting+1
				}
			}
		}
	}
	return s.Starts
}

// window returns the first and the last start that some arcs allow an activity in a
// mode, between a release and a latest end, with the others where a plan has them.
func window(arcs []instance.Arc, touching []int32, s *instance.Solution, i int32, mode *instance.Mode, release, end instance.Time) (from, to instance.Time) {
	from, to = release, instance.Never
	for _, k := range touching {
		switch a := &arcs[k]; {
		case a.To == i && a.ToEnd:
			from = max(from, mode.StartFor(a.Earliest(s.Point(a.From, a.FromEnd))))
		case a.To == i:
			from = max(from, a.Earliest(s.Point(a.From, a.FromEnd)))
		case a.FromEnd:
			end = min(end, a.Latest(s.Point(a.To, a.ToEnd)))
		default:
			to = min(to, a.Latest(s.Point(a.To, a.ToEnd)))
		}
	}
	return from, mode.LatestStart(to, end)
}

// tighten starts everything as early as the order on the resources allows, unless that costs more.
func tighten(in *instance.Instance, s *instance.Solution, meter *effort.Meter) *instance.Solution {
	if starts := newOrder(in, s, meter).settle(in.Head, false); starts != nil {
		if tight := in.NewSolution(starts, s.Modes, s.Crews); tight.Compare(&s.Cost) <= 0 {
			return tight
		}
	}
	return s
}

// approach brings each activity of s near its previous start, or else as early
// as it can go, at no greater cost.
func (l *levelling) approach(s *instance.Solution, meter *effort.Meter) *instance.Solution {
	in := l.in
	ends := latestEnds(in, s)
	o, times := newOrder(in, s, meter), slices.Clone(s.Starts)
	if in.Anchored {
		for i := range in.Real {
			if a := &in.Activities[i]; !a.Previous.Set || in.Moved(s, i) {
				times[i] = in.Mode(s, i).LatestStart(instance.Never, ends[i])
			}
		}
		if times = o.settle(times, true); times == nil {
			times = slices.Clone(s.Starts)
		}
	}
	for i := range times {
		times[i] = max(in.Head[i], min(times[i], wish(&in.Activities[i])))
	}
	// Each step is kept only if it costs nothing: they mind the ends of the work, and not its peaks, pauses or setups.
	keep := func(nearer *instance.Solution) {
		if nearer.Compare(&s.Cost) <= 0 && (!in.Steadier(s, nearer) || in.Beats(nearer, s)) {
			s = nearer
		}
	}
	if times = o.settle(times, false); times != nil {
		keep(in.NewSolution(times, s.Modes, s.Crews))
	}
	keep(newMover(in, s, ends).run(meter))
	return s
}

// wish is where an activity would start if nothing were in its way.
func wish(a *instance.Activity) instance.Time {
	if a.Previous.Set {
		return a.Previous.Time
	}
	return min(a.Release, 0)
}

// latestEnds returns how late each activity may end with no more lateness or makespan than s.
func latestEnds(in *instance.Instance, s *instance.Solution) []instance.Time {
	ends := slices.Clone(s.Ends)
	for i := range in.Real {
		ends[i] = min(in.Activities[i].Due, max(s.Makespan, in.Target))
	}
	for _, projects := range in.Projects {
		for k := range projects {
			finish := projects[k].Finish(s.Ends)
			for _, i := range projects[k].Activities {
				ends[i] = min(ends[i], finish)
			}
		}
	}
	return ends
}
