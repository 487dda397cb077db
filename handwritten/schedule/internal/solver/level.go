package solver

import (
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/check"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/bound"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/effort"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/evolve"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/instance"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/profile"
	"github.com/tenon/tenon/handwritten/schedule/internal/stn"
)

// levelling is the search for one instance's plan.
type levelling struct {
	*run
	in     *instance.Instance
	layout *profile.Layout
	space  *evolve.Space
	team   []*lane
	// knotted means that loops tie many activities together, which lists handle badly.
	knotted bool

	best  *instance.Solution
	lower instance.Cost
	// exhausted means that no plan beats best or, without one, that there is none.
	exhausted bool
}

// solve leaves Fault nil where it took more than a glance to see that there is
// no plan.
func (r *run) solve(p *model.Problem) Result {
	r.enter("temporal")
	r.spent += setupWork(p)
	times, fault := stn.Analyze(p, nil)
	if fault == nil {
		fault = shortage(p)
	}
	if fault != nil {
		return Result{Status: Infeasible, Fault: fault}
	}
	r.note(model.Limit{}, times.Length)
	if unconstrained(p) {
		return finish(p, model.Plan{Starts: times.Starts, Modes: make([]int, len(times.Starts))}, Optimal, times.Length)
	}
	r.enter("bounds")
	l := &levelling{run: r, in: instance.Compile(p)}
	if l.in == nil || !l.bound(times.Length) {
		return Result{Status: Infeasible}
	}
	if r.options.Order != nil {
		l.push()
	} else {
		l.search(p)
		l.settle()
	}
	lower := l.lower.Makespan * l.in.Unit
	switch {
	case l.best == nil && l.exhausted:
		return Result{Status: Infeasible}
	case l.best == nil:
		return Result{LowerBound: lower}
	}
	status, settled := Feasible, l.exhausted || l.best.Lateness == l.lower.Lateness
	if settled && l.best.Makespan <= l.lower.Makespan {
		status = Optimal
	}
	return finish(p, l.in.Plan(l.best), status, min(lower, l.best.Makespan*l.in.Unit))
}

// setupWork is about what it takes to analyse, compile and check a problem.
func setupWork(p *model.Problem) int64 {
	size := 4*len(p.Activities) + len(p.Links) + len(p.Resources)
	for i := range p.Activities {
		for _, m := range p.Activities[i].Modes {
			size += 1 + len(m.Demands)
		}
	}
	return int64(10_000 + 200*size)
}

// unconstrained reports whether the earliest times are plainly the best plan.
func unconstrained(p *model.Problem) bool {
	return !slices.ContainsFunc(p.Activities, func(a model.Activity) bool {
		return len(a.Modes) > 1 || len(a.Modes[0].Demands) > 0 || a.Previous.Set && a.Previous.Time > max(a.Release, a.Fixed.Time)
	})
}

func finish(p *model.Problem, plan model.Plan, status Status, lower model.Time) Result {
	result := Result{Status: status, Plan: plan, LowerBound: lower}
	end := func(i int) model.Time { return plan.Starts[i] + p.Activities[i].Modes[plan.Modes[i]].Duration }
	for i := range p.Activities {
		result.Makespan = max(result.Makespan, end(i))
	}
	for _, project := range p.Projects {
		result.Lateness = instance.AddProduct(result.Lateness, project.Weight, instance.Finish(project, end)-project.Due)
	}
	return result
}

func (l *levelling) bound(criticalPath model.Time) (possible bool) {
	meter := l.meter(0)
	l.lower, possible = bound.Lower(l.in, meter)
	l.lower.Makespan = max(l.lower.Makespan, criticalPath/l.in.Unit)
	l.spent += meter.Spent
	l.layout = profile.NewLayout(l.in)
	return possible && l.fixedFit()
}

// fixedFit reports whether the activities that have no choice at all fit together.
func (l *levelling) fixedFit() bool {
	free := l.layout.New()
	for i := range l.in.Activities {
		if a := &l.in.Activities[i]; a.Fixed && len(a.Modes) == 1 {
			if !free.Fits(&l.layout.Loads[i][0], a.Release) {
				return false
			}
			free.Take(&l.layout.Loads[i][0], a.Release)
		}
	}
	return true
}

func (l *levelling) search(p *model.Problem) {
	if l.tryEarliest(p); l.done() {
		return
	}
	var templates []*instance.Solution
	if l.in.Cyclic {
		l.enter("loops")
		if templates = l.solveBlocks(); l.exhausted {
			return
		}
	}
	l.enter("construct")
	l.muster(templates)
	if l.construct(p); l.done() {
		return
	}
	l.enter("search")
	until := 1.0
	if l.in.Anchored {
		until = 1 - stayShare
	}
	progress := 0.0
	l.rounds(until, func(index int, meter *effort.Meter) bool { return l.team[index].step(meter, progress) }, func() bool {
		progress = l.pace(until)
		return l.gather()
	})
}

// muster makes the lanes. The templates are as for [evolve.NewSpace].
func (l *levelling) muster(templates []*instance.Solution) {
	l.space = evolve.NewSpace(l.in, l.layout, templates)
	for index := range l.lanes {
		l.team = append(l.team, &lane{levelling: l, index: index, rand: l.rand.Fork()})
	}
}

// tryEarliest takes the earliest times if no resource or mode is in their way.
func (l *levelling) tryEarliest(p *model.Problem) {
	if len(l.in.Capacities)+len(l.in.Budgets) > 0 || l.in.Anchored && !l.in.Cyclic {
		return
	}
	modes := make([]int32, len(l.in.Activities))
	for i := range modes {
		modes[i] = max(l.in.Activities[i].PreviousMode, 0)
	}
	if s := l.in.NewSolution(l.in.Head, modes); check.Plan(p, l.in.Plan(s)) == nil {
		l.offer(s)
	}
}

// construct makes the first plans, however little time there is.
func (l *levelling) construct(p *model.Problem) {
	meter := l.meter(0)
	first := l.team[0].population()
	if l.in.Anchored {
		l.repair(first, meter)
	}
	if plan := l.options.WarmStart; plan != nil && (l.in.Anchored || !l.done()) {
		starts, modes := l.in.Adopt(*plan)
		first.Insert(meter, starts, modes)
		if l.offer(first.Best()); check.Plan(p, *plan) == nil {
			l.offer(l.in.NewSolution(starts, modes))
		}
	}
	if l.best == nil {
		first.Seed(meter)
		l.offer(first.Best())
	}
	l.spent += meter.Spent * int64(l.lanes)
}

func (l *levelling) offer(s *instance.Solution) {
	if l.in.Beats(s, l.best) || l.in.Steadier(s, l.best) {
		l.best = s
		l.note(model.At(s.Makespan*l.in.Unit), l.lower.Makespan*l.in.Unit)
	}
}

// enough is the cost at which there is no more to look for.
func (l *levelling) enough() instance.Cost {
	if l.options.FirstPlan {
		return instance.Cost{Violation: 1}
	}
	return instance.Cost{Lateness: l.lower.Lateness, Makespan: max(l.lower.Makespan, l.in.Target)}
}

func (l *levelling) done() bool {
	return l.exhausted || l.best != nil && l.best.Compare(l.enough()) <= 0
}

// gather takes in what the lanes found, in a fixed order.
func (l *levelling) gather() (done bool) {
	for _, member := range l.team {
		l.offer(member.found)
	}
	for _, member := range l.team {
		l.lower.Makespan = max(l.lower.Makespan, member.bound)
		l.exhausted = l.exhausted || member.proved
	}
	if l.best != nil {
		if l.exhausted && l.best.Makespan > l.in.Target {
			l.lower.Makespan = l.best.Makespan
		}
		l.note(model.At(l.best.Makespan*l.in.Unit), min(l.lower.Makespan, l.best.Makespan)*l.in.Unit)
	}
	return l.done()
}
