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

// follow offers the plan of a list: with no pauses, with any that let work start sooner, and with other people for work that would wait.
func (l *levelling) follow(population *evolve.Population, like *instance.Solution, floors []instance.Time, meter *effort.Meter) {
	if l.offer(population.Follow(meter, like, floors, false)); l.in.Cut {
		l.offer(population.Follow(meter, like, floors, true))
	}
	if l.in.MultiMode {
		l.offer(population.Relieve(meter, like, floors))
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
	for index, member := range l.team {
		l.team[index] = &worker{levelling: l, index: index, rand: l.rand.Fork(), evolving: member.evolving, found: l.best, limit: l.best}
	}
	l.rounds(min(l.fraction()+stayShare, 1), func(index int, meter *effort.Meter) bool { return l.team[index].step(meter, 1) }, func() (done bool) {
		for _, member := range l.team {
			l.offer(member.found)
		}
		return l.team[0].content() || l.steadiest()
	})
	meter := l.meter(0)
	l.best = l.approach(l.best, meter)
	l.spent += meter.Spent
}

// steadyingMix gives clause learning the more of the work, the smaller the plan is.
func (w *worker) steadyingMix() mix {
	share := int64(20)
	switch n := len(w.in.Activities); {
	case n > 3*mediumSize || !w.suitsExact || w.prover != nil && w.prover.Stuck():
		share = 0
	case n <= smallSize:
		share = 80
	case n <= mediumSize:
		share = 60
	}
	return mix{bySteadying: share, byNudging: 100 - share}
}

// steady searches for less movement: completely in the first worker, and near the best plan in the others.
func (w *worker) steady(meter *effort.Meter) {
	if w.prover == nil {
		w.prover = exact.New(w.in, max(w.limit.Makespan, w.in.Target), exact.LeastMovement, meter)
	}
	var s *instance.Solution
	if w.index > 0 {
		s = w.prover.Improve(w.found, 0, &w.rand, meter)
	} else {
		w.prover.Beat(w.found, 0, meter)
		s = w.prover.Run(meter)
	}
	if s != nil {
		w.keep(w.approach(s, meter))
	}
}
