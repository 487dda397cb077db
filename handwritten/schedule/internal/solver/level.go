package solver

import (
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/bound"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/effort"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/evolve"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/exact"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/instance"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/profile"
)

// levelling is the search for one instance's plan.
type levelling struct {
	*run
	in    *instance.Instance
	space *evolve.Space
	team  []*worker
	// shop is nil unless the instance is one.
	shop *workshop
	// suitsExact means that clause learning can take part.
	suitsExact bool
	// tangled means that loops tie many activities together, which lists handle badly.
	tangled bool

	best *instance.Solution
	// lower bounds each level of the cost, among the plans that are best by the levels before it.
	lower instance.Cost
	// proved is as much of lower as holds of the problem, and shortest such a bound on the makespan.
	proved   instance.Cost
	shortest instance.Time
	// trusted means that what a search proves of the instance holds of the problem.
	trusted bool
	// exhausted means that there is no plan.
	exhausted bool
}

func (l *levelling) solve(warm []*model.Solution, trusted bool) {
	meter := l.meter(0)
	lower, shortest, possible := bound.Lower(l.in, meter)
	l.lower, l.proved, l.shortest, l.trusted, l.spent = lower, lower, shortest, trusted, l.spent+meter.Spent
	l.suitsExact = exact.Suits(l.in)
	switch l.exhausted = !possible; {
	case l.exhausted:
	case l.options.Order != nil:
		l.push()
	default:
		if l.search(warm); !l.outgrown() {
			l.settle()
		}
	}
}

// outgrown reports whether the best plan ends where the calendars are not known.
func (l *levelling) outgrown() bool { return l.best != nil && l.best.Makespan > l.in.Window }

// feasible returns the plan that has some starts, modes and crews, or nil if that breaks a constraint.
func (l *levelling) feasible(like *instance.Solution) *instance.Solution {
	s := l.in.NewSolution(like.Starts, like.Modes, like.Crews)
	if !l.in.Fits(s) {
		return nil
	}
	board := profile.New(l.in)
	for _, i := range l.in.ByStart(s) {
		load := l.in.Mode(s, int(i)).Load
		if load.Machines = nil; len(load.Parts) == 0 {
			continue
		}
		if at, _ := board.FitLoad(i, &load, s.Starts[i]); at != s.Starts[i] {
			return nil
		}
		board.Take(i, &load, s.Starts[i], s.Ends[i])
	}
	return s
}

func (l *levelling) search(warm []*model.Solution) {
	if l.tryEarliest(); l.done() {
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
	if l.construct(warm); l.done() {
		return
	}
	l.enter("search")
	l.shop = newWorkshop(l.in)
	until := 1.0
	if l.in.Anchored {
		until = 1 - stayShare
	}
	if l.in.Cut {
		until -= joinShare
	}
	progress := 0.0
	l.rounds(until, func(index int, meter *effort.Meter) bool { return l.team[index].step(meter, progress) }, func() bool {
		progress = l.pace(until)
		return l.gather()
	})
}

// muster makes the workers. The templates are as for [evolve.NewSpace].
func (l *levelling) muster(templates []*instance.Solution) {
	l.space = evolve.NewSpace(l.in, templates)
	for index := range l.workers {
		l.team = append(l.team, &worker{levelling: l, index: index, rand: l.rand.Fork(), bound: l.lower})
	}
}

// tryEarliest takes the earliest times if no resource or mode is in their way.
func (l *levelling) tryEarliest() {
	if len(l.in.Capacities)+len(l.in.Budgets) > 0 || l.in.Anchored && !l.in.Cyclic {
		return
	}
	like, _ := previous(l.in)
	like.Starts = slices.Clone(l.in.Head)
	l.offer(l.feasible(like))
}

// construct makes the first plans, however little time there is.
func (l *levelling) construct(warm []*model.Solution) {
	meter := l.meter(0)
	first := l.team[0].population()
	if l.in.Anchored {
		l.repair(first, meter)
	}
	for _, solution := range warm {
		if !l.in.Anchored && l.done() {
			break
		}
		like := l.in.Adopt(solution)
		if exact := l.feasible(like); exact != nil {
			l.offer(exact)
			like = exact
		}
		first.Insert(meter, like)
		l.offer(first.Best())
	}
	if l.best == nil {
		first.Seed(meter)
		l.offer(first.Best())
	}
	l.spent += meter.Spent * int64(l.workers)
}

func (l *levelling) offer(s *instance.Solution) {
	if l.in.Beats(s, l.best) || l.in.Steadier(s, l.best) {
		l.best = s
	}
}

// enough is the cost at which there is no more to look for, given a lower bound.
func (l *levelling) enough(lower *instance.Cost) *instance.Cost {
	if l.options.FirstPlan {
		return &instance.Cost{Violation: 1}
	}
	return lower
}

func (l *levelling) done() bool {
	return l.exhausted || l.best != nil && l.best.Compare(l.enough(&l.lower)) <= 0 || l.outgrown()
}

// gather takes in what the workers found, in a fixed order.
func (l *levelling) gather() (done bool) {
	for _, member := range l.team {
		l.offer(member.found)
		l.exhausted = l.exhausted || member.refuted
		raise(&l.lower, &member.bound)
	}
	if level := l.in.Level(instance.Makespan); l.trusted {
		if l.proved = l.lower; level < l.in.Stated && l.lower.Levels[level] > l.in.Target {
			l.shortest = l.lower.Levels[level]
		}
	}
	return l.done()
}

func raise(bound, to *instance.Cost) {
	for level, value := range to.Levels {
		bound.Levels[level] = max(bound.Levels[level], value)
	}
}
