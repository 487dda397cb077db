package instance

import (
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/stn"
)

// Compile restates a valid problem. It returns nil if it finds on the way that
// there is no plan.
func Compile(p *model.Problem) *Instance {
	in := &Instance{Unit: commonFactor(p), MoveCost: p.MoveCost()}
	if p.Target.Set {
		in.Target = max(in.floor(p.Target.Time), 0)
	}
	for _, g := range p.Projects {
		if g.Weight > 0 && len(g.Activities) > 0 {
			in.Projects = append(in.Projects, model.Project{Activities: g.Activities, Due: g.Due / in.Unit, Weight: g.Weight})
		}
	}
	if !in.addActivities(p) || !in.reduce(p) {
		return nil
	}
	in.addArcs(p)
	if !in.addWindows() {
		return nil
	}
	return in
}

// commonFactor leaves out deadlines, which can be rounded down: a plan with no
// needless delay has every time on a multiple of the other numbers' factor. But
// work that is pulled before its previous start stops right at a deadline or the target.
func commonFactor(p *model.Problem) model.Time {
	var factor model.Time
	include := func(l model.Limit) {
		if l.Set && factor != 1 {
			factor = gcd(factor, max(l.Time, -l.Time))
		}
	}
	pulled := slices.ContainsFunc(p.Activities, func(a model.Activity) bool { return a.Previous.Set && a.Previous.Time > a.Release })
	if pulled {
		include(p.Deadline)
		include(p.Target)
	}
	for i := range p.Activities {
		a := &p.Activities[i]
		if include(model.At(a.Release)); pulled {
			include(a.Deadline)
		}
		include(a.Fixed)
		include(a.Previous)
		for _, m := range a.Modes {
			include(model.At(m.Duration))
		}
	}
	for _, l := range p.Links {
		include(model.At(l.Lag))
		include(l.MaxLag)
	}
	for _, g := range p.Projects {
		include(model.At(g.Due))
	}
	return max(factor, 1)
}

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

func (in *Instance) floor(t model.Time) Time {
	if t < 0 {
		t -= in.Unit - 1
	}
	return t / in.Unit
}

// addActivities leaves uses and costs numbered as the problem's resources are.
func (in *Instance) addActivities(p *model.Problem) (possible bool) {
	in.Activities = make([]Activity, len(p.Activities))
	for i := range p.Activities {
		from, a := &p.Activities[i], &in.Activities[i]
		a.Release, a.Due, a.Fixed = from.Release/in.Unit, Never, from.Fixed.Set
		if a.Fixed {
			if from.Fixed.Time < from.Release {
				return false
			}
			a.Release = from.Fixed.Time / in.Unit
		}
		for _, deadline := range [...]model.Limit{from.Deadline, p.Deadline} {
			if deadline.Set {
				a.Due = min(a.Due, in.floor(deadline.Time))
			}
		}
		a.Previous = model.Limit{Time: from.Previous.Time / in.Unit, Set: from.Previous.Set}
		if a.Previous.Set {
			in.Anchored, in.PreviousEnd = true, max(in.PreviousEnd, a.Previous.Time+from.Modes[from.PreviousMode].Duration/in.Unit)
		}
		a.Modes = make([]Mode, 0, len(from.Modes))
		for m := range from.Modes {
			if mode, fits := in.newMode(p, from.Modes[m], m); fits && a.Release+mode.Duration <= a.Due {
				a.Modes = append(a.Modes, mode)
			}
		}
	}
	for _, l := range p.Links {
		if l.From != l.To {
			continue
		}
		a := &in.Activities[l.From]
		a.Modes = slices.DeleteFunc(a.Modes, func(m Mode) bool {
			d := m.Duration * in.Unit
			gap := -Arc{FromEnd: l.Type.FromEnd(), ToEnd: l.Type.ToEnd()}.Gap(d, d)
			return gap < l.Lag || l.MaxLag.Set && gap > l.MaxLag.Time
		})
	}
	return true
}

func (in *Instance) newMode(p *model.Problem, from model.Mode, source int) (mode Mode, fits bool) {
	mode = Mode{Duration: from.Duration / in.Unit, Source: source, Uses: make([]Use, 0, len(from.Demands))}
	for _, d := range from.Demands {
		switch r := p.Resources[d.Resource]; {
		case d.Amount == 0, !r.Budget && mode.Duration == 0:
		case d.Amount > r.Capacity:
			return mode, false
		case r.Budget:
			mode.Costs = append(mode.Costs, Use(d))
		default:
			mode.Uses = append(mode.Uses, Use(d))
		}
	}
	byResource := func(a, b Use) int { return a.Resource - b.Resource }
	slices.SortFunc(mode.Uses, byResource)
	slices.SortFunc(mode.Costs, byResource)
	return mode, true
}

func (in *Instance) addArcs(p *model.Problem) {
	in.Arcs = make([]Arc, 0, len(p.Links))
	for _, l := range p.Links {
		if l.From == l.To {
			continue
		}
		from, to, fromEnd, toEnd := int32(l.From), int32(l.To), l.Type.FromEnd(), l.Type.ToEnd()
		in.Arcs = append(in.Arcs, in.NewArc(Arc{From: from, To: to, FromEnd: fromEnd, ToEnd: toEnd, Lag: l.Lag / in.Unit}))
		if l.MaxLag.Set {
			in.Arcs = append(in.Arcs, in.NewArc(Arc{From: to, To: from, FromEnd: toEnd, ToEnd: fromEnd, Lag: -l.MaxLag.Time / in.Unit}))
		}
	}
}

// addWindows works out what the arcs and dates alone imply.
func (in *Instance) addWindows() (possible bool) {
	n := len(in.Activities)
	forward, backward := make([]stn.Arc, len(in.Arcs)), make([]stn.Arc, len(in.Arcs))
	for k, a := range in.Arcs {
		forward[k] = stn.Arc{From: int(a.From), To: int(a.To), Min: in.LeastGap(a)}
		backward[k] = stn.Arc{From: int(a.To), To: int(a.From), Min: in.LeastGap(in.Mirror(a))}
	}
	releases, dues := make([]Time, n), make([]Time, n)
	for i := range in.Activities {
		a := &in.Activities[i]
		if releases[i], dues[i] = a.Release, -a.Due; a.Fixed {
			dues[i] = -min(a.Due, a.Release+a.Longest)
		}
	}
	net, mirror := stn.New(n, forward), stn.New(n, backward)
	heads, loop := net.Earliest(releases)
	tails, mirrorLoop := mirror.Earliest(make([]Time, n))
	if loop != nil || mirrorLoop != nil {
		return false
	}
	latest, _ := mirror.Earliest(dues)
	in.Head, in.Tail, in.LatestEnd = heads.Times, tails.Times, latest.Times
	in.Order, in.Block = net.Order(), net.Components()
	in.Cyclic = n > 0 && int(in.Block[in.Order[n-1]]) < n-1
	for i := range in.Activities {
		a := &in.Activities[i]
		if in.LatestEnd[i] = -in.LatestEnd[i]; in.Head[i]+a.Shortest > in.LatestEnd[i] || a.Fixed && in.Head[i] > a.Release {
			return false
		}
	}
	in.Horizon = in.horizon()
	return true
}

// horizon is the last release, then every activity and its lags in single file.
func (in *Instance) horizon() Time {
	reach := make([]Time, len(in.Activities))
	for _, a := range in.Arcs {
		reach[a.From] = max(reach[a.From], a.Gap(in.Activities[a.From].Longest, in.Activities[a.To].Shortest))
	}
	var last, sum Time
	for i := range in.Activities {
		last, sum = max(last, in.Activities[i].Release), sum+max(reach[i], in.Activities[i].Longest)
	}
	return last + sum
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
// The whole has no plan unless each of these has.
func (in *Instance) Isolate(blocks [][]int32) []*Instance {
	parts, index := make([]*Instance, len(blocks)), make([]int32, len(in.Activities))
	byLabel := make(map[int32]*Instance, len(blocks))
	for b, members := range blocks {
		part := &Instance{Unit: in.Unit, Capacities: in.Capacities, Budgets: in.Budgets}
		for k, i := range members {
			a := &in.Activities[i]
			part.Activities = append(part.Activities, Activity{Modes: a.Modes, Shortest: a.Shortest, Longest: a.Longest, Due: Never})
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
		if !part.addWindows() {
			parts[b] = nil
		}
	}
	return parts
}

// Pin returns a block from [Instance.Isolate] with one activity fixed, far enough
// from time 0 to lose no plan. A search then need not refute every shift of it.
func (in *Instance) Pin() *Instance {
	pinned := *in
	pinned.Activities = slices.Clone(in.Activities)
	pinned.Activities[0].Release, pinned.Activities[0].Fixed = in.Horizon, true
	pinned.addWindows()
	return &pinned
}

// Adopt restates a plan of the problem, putting in the place of a mode that was
// dropped one that is at least as good, if there is one. If the plan is feasible
// so is the result.
func (in *Instance) Adopt(plan model.Plan) (starts []Time, modes []int32) {
	starts, modes = make([]Time, len(in.Activities)), make([]int32, len(in.Activities))
	for i := range in.Activities {
		if i < len(plan.Starts) {
			starts[i] = min(max(plan.Starts[i], 0), 2*model.MaxTime) / in.Unit
		}
		if i < len(plan.Modes) {
			modes[i] = in.standIn(i, plan.Modes[i])
		}
	}
	return starts, modes
}
