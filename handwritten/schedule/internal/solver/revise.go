package solver

import (
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/effort"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/evolve"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/exact"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/instance"
)

// stayShare is the part of a run that is kept for moving as little as can be.
const stayShare = 0.35

// previous returns the previous modes, and each activity's previous start or 0. A piece has that of the first.
func previous(in *instance.Instance) (like *instance.Solution, floors []instance.Time) {
	like, floors = &instance.Solution{Modes: make([]int32, len(in.Activities))}, make([]instance.Time, len(in.Activities))
	for i := range in.Activities {
		if a := &in.Activities[in.Activities[i].Leader]; a.Previous.Set {
			floors[i], like.Modes[i] = a.Previous.Time, max(a.PreviousMode, 0)
		}
	}
	return like, floors
}

// push makes the one plan that [Options.Order] asks for.
func (l *levelling) push() {
	meter := l.meter(0)
	like, floors := previous(l.in)
	like.Starts = make([]instance.Time, len(floors))
	copy(like.Starts, l.options.Order)
	l.muster(nil)
	l.follow(l.team[0].population(), like, floors, meter)
	l.spent += meter.Spent
}

// follow offers the plan of a list, with no pauses and with any that let work start sooner.
func (l *levelling) follow(population *evolve.Population, like *instance.Solution, floors []instance.Time, meter *effort.Meter) {
	if l.offer(population.Follow(meter, like, floors)); l.in.Cut {
		l.offer(population.FollowPausing(meter, like, floors))
	}
}

// repair offers the plans that come of the previous order, with and without its starts as floors.
func (l *levelling) repair(population *evolve.Population, meter *effort.Meter) {
	like, floors := previous(l.in)
	like.Starts = slices.Clone(l.in.Head)
	for i := range like.Starts {
		if l.in.Activities[l.in.Activities[i].Leader].Previous.Set {
			like.Starts[i] = floors[i]
		}
	}
	l.follow(population, like, floors, meter)
	population.Insert(meter, like)
	l.offer(population.Best())
}

// steadiest reports whether the best plan moves only what links and dates force to move.
func (l *levelling) steadiest() bool {
	for i := range l.in.Activities {
		a := &l.in.Activities[i]
		if l.in.Moved(l.best, i) && (l.best.Starts[i] != max(l.in.Head[i], a.Previous.Time) || l.in.Head[i] <= a.Previous.Time && a.PreviousMode >= 0) {
			return false
		}
	}
	return l.best.Makespan <= max(l.in.PreviousEnd, l.shortest)
}

// moveLess searches for a steadier plan at the cost of the best.
func (l *levelling) moveLess() {
	if l.steadiest() {
		return
	}
	if l.space == nil {
		l.muster(nil)
	}
	team := make([]*reviser, l.workers)
	for index := range team {
		team[index] = &reviser{levelling: l, index: index, rand: l.rand.Fork(), limit: l.best, found: l.best}
	}
	l.rounds(min(l.fraction()+stayShare, 1), func(index int, meter *effort.Meter) bool { return team[index].step(meter) }, func() (done bool) {
		for _, member := range team {
			l.offer(member.found)
		}
		return team[0].proved() || l.steadiest()
	})
	meter := l.meter(0)
	l.best = l.approach(l.best, meter)
	l.spent += meter.Spent
}

// reviser is the work of one goroutine in [levelling.moveLess]. During a round it only reads the levelling.
type reviser struct {
	*levelling
	index int
	rand  effort.Rand
	// limit is a plan whose cost may not be passed.
	limit, found *instance.Solution
	// complete searches the whole problem in the first worker, and near the best plan in the others.
	complete *exact.Search
	// credit is how far complete is behind its share.
	credit int64
}

func (w *reviser) proved() bool { return w.complete != nil && w.complete.Exhausted() }

func (w *reviser) step(meter *effort.Meter) (idle bool) {
	w.keep(w.best)
	share, before := w.completeShare(), meter.Spent
	searchCompletely := share > 0 && w.credit >= 0
	var s *instance.Solution
	if searchCompletely {
		if s = w.searchCompletely(meter); s != nil {
			s = w.approach(s, meter)
		}
		w.credit -= 100 * (meter.Spent - before)
	} else {
		s = w.team[w.index].population().Nudge(w.found, meter)
	}
	w.credit += share * (meter.Spent - before)
	w.keep(s)
	return w.proved()
}

func (w *reviser) keep(s *instance.Solution) {
	if w.in.Beats(s, w.found) || w.in.Steadier(s, w.found) {
		w.found = s
	}
}

// completeShare is the hundredths of a worker's work that go to clause learning.
func (w *reviser) completeShare() int64 {
	switch n := len(w.in.Activities); {
	case n > 3*mediumSize || !w.suitsExact || w.complete != nil && w.complete.Stuck():
		return 0
	case n <= smallSize:
		return 80
	case n <= mediumSize:
		return 60
	}
	return 20
}

func (w *reviser) searchCompletely(meter *effort.Meter) *instance.Solution {
	if w.complete == nil {
		w.complete = exact.New(w.in, max(w.limit.Makespan, w.in.Target), exact.LeastMovement, meter)
	}
	if w.index > 0 {
		return w.complete.Improve(w.found, 0, &w.rand, meter)
	}
	w.complete.Beat(w.found, 0, meter)
	return w.complete.Run(meter)
}
